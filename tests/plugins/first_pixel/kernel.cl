kernel void probe(const Image input, global float *value, global int *is_bright,
                  global int *far_below_zero)
{
    *value = read_pixel(input, 0, 0).x;
    *is_bright = *value > 0.5f;
    *far_below_zero = -1000;
}

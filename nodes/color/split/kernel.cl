float pixel(float4 input, float *green, float *blue, float *alpha)
{
    *green = input.y;
    *blue = input.z;
    *alpha = input.w;
    return input.x;
}

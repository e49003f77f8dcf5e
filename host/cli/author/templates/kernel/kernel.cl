/* One work-item for each pixel of the output, and a few more to fill the last groups. */
kernel void mirror(const Image input, Sink output)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (is_inside(output, x, y))
        emit(output, x, y, read_pixel(input, input.width - 1 - x, y));
}

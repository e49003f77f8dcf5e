kernel void fade(Source input, const Image before, Image trail, Sink output, float decay)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const float4 brightest = fmax(fetch(input, x, y), read_pixel(before, x, y) * decay);
    write_pixel(trail, x, y, brightest);
    emit(output, x, y, brightest);
}

kernel void subtract_previous(Source input, const Image before, Image now, Sink output, int age)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    Quad pixels = fetch_quad(input, x, y);
    const Quad earlier = age > 0 ? read_pixels(before, x, y, 4) : pixels;
    write_pixels(now, x, y, 4, pixels);
    FOR_PIXELS (i, 4)
        pixels.at[i].xyz = fabs(pixels.at[i].xyz - earlier.at[i].xyz);
    emit_quad(output, x, y, pixels);
}

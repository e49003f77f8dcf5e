kernel void blend_in(Source input, Source mask, const Image before, Image average, Sink output,
                     float weight, int age)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    Quad pixels = fetch_quad(input, x, y);
    const Quad chosen = fetch_quad(mask, x, y);
    const Quad earlier = age > 0 ? read_pixels(before, x, y, 4) : pixels;
    FOR_PIXELS (i, 4)
        pixels.at[i] = chosen.at[i].x != 0
                           ? fma(pixels.at[i] - earlier.at[i], weight, earlier.at[i])
                           : earlier.at[i];
    write_pixels(average, x, y, 4, pixels);
    emit_quad(output, x, y, pixels);
}

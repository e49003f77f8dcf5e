/* The pyramid, whose levels lie one after another in a single buffer. */

Image level_image(global const uchar *pyramid, Level level)
{
    const int4 layout = (int4)(level.width, level.height, level.pitch, level.offset);
    return image_at((global uchar *)pyramid, layout, FORMAT_R8, FORMAT_R8, 0, false, true);
}

kernel void copy_base(Source input, global uchar *pyramid, global const Level *level_table)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (is_inside(input, x, y))
        write_pixels(level_image(pyramid, level_table[0]), x, y, 4, fetch_quad(input, x, y));
}

/* Bilinear, from the level before. */
kernel void shrink_level(global uchar *pyramid, global const Level *level_table, int level)
{
    const Image from = level_image(pyramid, level_table[level - 1]);
    const Image to = level_image(pyramid, level_table[level]);
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(to, x, y))
        return;
    const float2 ratio = convert_float2(image_size(from)) / convert_float2(image_size(to));
    Quad quad;
    FOR_PIXELS (i, 4) {
        const float2 at = fmax(((float2)(x + i, y) + 0.5f) * ratio - 0.5f, 0.0f);
        const int2 first = min(convert_int2(at), image_size(from) - 1);
        const int2 second = min(first + 1, image_size(from) - 1);
        const float2 share = at - floor(at);
        quad.at[i] = mix(
            mix(read_pixel(from, first.x, first.y), read_pixel(from, second.x, first.y), share.x),
            mix(read_pixel(from, first.x, second.y), read_pixel(from, second.x, second.y), share.x),
            share.y);
    }
    write_pixels(to, x, y, 4, quad);
}

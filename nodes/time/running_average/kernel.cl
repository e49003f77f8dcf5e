#include "alpha.cl"

/* NaN or infinity would stay for ever, so it is passed over, and gives way if it came first. */
float4 moved_towards(float4 pixel, float4 average, float weight)
{
    float4 moved = fma(pixel - average, weight, average);
    if (WEIGHTING && pixel.w != average.w)
        moved.xyz = fma(pixel - average, upper_share(weight * pixel.w, moved.w), average).xyz;
    if (top_level(INPUT_FORMAT) > 0)
        return moved;
    return select(select(pixel, average, isfinite(average)), moved, isfinite(moved));
}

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
        pixels.at[i] = chosen.at[i].x != 0 ? moved_towards(pixels.at[i], earlier.at[i], weight)
                                           : earlier.at[i];
    write_pixels(average, x, y, 4, pixels);
    emit_quad(output, x, y, pixels);
}

/* The glow is the mean of two Gaussians, a tight core and a wide halo, because a lens scatters
 * light with a longer tail than one Gaussian has. */
#include "color.cl"
#include "constants.h"
#include "sample.cl"

#define CORE_SHARE 0.25f /* of the radius */

/* NaN or infinity gives none, or it would spread as far as the glow does. */
float4 light_of(float4 pixel, float threshold, float softness)
{
    const float share = upper_share(largest_of(pixel.xyz) - threshold, softness);
    const float4 light = premultiply(pixel, WEIGHTING) * share;
    return top_level(INPUT_FORMAT) > 0 || all(isfinite(light)) ? fmax(light, 0.0f) : (float4)(0);
}

kernel void gather_light(Source input, float threshold, float softness, Image light)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(light, x, y))
        return;
    const int2 first = (int2)(x, y) * GLOW_CELL;
    const int2 count = min(image_size(input) - first, (int2)(GLOW_CELL));
    float4 sum = 0;
    for (int row = 0; row < count.y; row++) {
        const Quad pixels = fetch_quad(input, first.x, first.y + row);
        FOR_PIXELS (i, count.x)
            sum += light_of(pixels.at[i], threshold, softness);
    }
    write_pixel(light, x, y, sum / (count.x * count.y));
}

/* A Gaussian along `step` that ends at three sigmas, which are `radius` pixels of the picture. */
float4 spread(Image image, int2 at, int2 step, float radius)
{
    const float reach = radius / GLOW_CELL;
    /* Each weight is the last times the next odd power of this. */
    const float falloff = exp(-4.5f / fmax(reach * reach, 1e-6f));
    float4 sum = read_pixel(image, at.x, at.y);
    float total = 1, weight = 1, power = falloff;
    for (int i = 1; i < reach + 1; i++) {
        const int2 before = max(at - i * step, (int2)(0));
        const int2 after = min(at + i * step, image_size(image) - 1);
        weight *= power;
        power *= falloff * falloff;
        sum = fma(read_pixel(image, before.x, before.y) + read_pixel(image, after.x, after.y),
                  weight, sum);
        total += 2 * weight;
    }
    return sum / total;
}

kernel void spread_across(const Image light, float radius, Image core, Image halo)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (!is_inside(light, at.x, at.y))
        return;
    write_pixel(core, at.x, at.y, spread(light, at, (int2)(1, 0), radius * CORE_SHARE));
    write_pixel(halo, at.x, at.y, spread(light, at, (int2)(1, 0), radius));
}

kernel void spread_down(const Image core, const Image halo, float radius, float amount,
                        float4 color, Image glow)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (!is_inside(glow, at.x, at.y))
        return;
    const float4 both = spread(core, at, (int2)(0, 1), radius * CORE_SHARE) +
                        spread(halo, at, (int2)(0, 1), radius);
    const float4 tint = is_grey(INPUT_FORMAT) ? (float4)(luminance(color)) : color;
    write_pixel(glow, at.x, at.y, both * tint * (amount * color.w / 2));
}

/* Where the picture is clear, the glow takes the least alpha that can carry its colour. */
float4 lit(float4 pixel, float3 glow)
{
    if (!WEIGHTING || pixel.w == 1)
        return pixel + (float4)(glow, 0);
    const float cover = fmin(largest_of(glow), 1);
    const float4 sum = premultiply(pixel, WEIGHTING) + (float4)(glow, cover * (1 - pixel.w));
    return cover > 0 ? unpremultiply(sum, WEIGHTING) : pixel;
}

kernel void add_glow(Source input, const Image glow, Sink output)
{
    const int cell = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(output, cell * GLOW_CELL, y))
        return;
    const float row = fmax((y + 0.5f) / GLOW_CELL - 0.5f, 0);
    const int above = (int)row;
    const int below = min(above + 1, glow.height - 1);
    float4 columns[3];
    FOR_PIXELS (i, 3) {
        const int x = clamp(cell + i - 1, 0, glow.width - 1);
        columns[i] =
            interpolate(read_pixel(glow, x, above), read_pixel(glow, x, below), row - above);
    }
    Quad pixels = fetch_quad(input, cell * GLOW_CELL, y);
    FOR_PIXELS (i, 4) {
        const float share = fabs(i - 1.5f) / GLOW_CELL;
        pixels.at[i] =
            lit(pixels.at[i], interpolate(columns[1], columns[i < 2 ? 0 : 2], share).xyz);
    }
    emit_quad(output, cell * GLOW_CELL, y, pixels);
}

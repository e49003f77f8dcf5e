/* The trail loses the same amount each second. Unlike a share, that reaches 0. */
#include "level.cl"

/* What many subtractions can leave of a number that should have reached 0: half a 16-bit level. */
#define RESIDUE 0x1p-17f

/* NaN and infinity count as nothing, and so does the hidden colour of a clear pixel. */
float4 visible(float4 pixel)
{
    const bool is_sound = top_level(INPUT_FORMAT) > 0 || all(isfinite(pixel));
    return is_sound && pixel.w > 0 ? pixel : (float4)(0, 0, 0, is_grey(INPUT_FORMAT));
}

/* Under the picture the trail's colour fades, and beside it the trail's alpha. Alphas don't add up,
 * or a soft edge that stood still would harden, and the faster the more frames there are. */
float4 with_trail(float4 pixel, float4 trail, float loss, int mode)
{
    if (is_grey(INPUT_FORMAT))
        trail.w = 1;
    if (mode == MODE_LIGHTEN && pixel.w > 0) {
        const float share = trail.w < pixel.w ? upper_share(trail.w, pixel.w) : 1;
        const float3 faded = fma(trail.xyz, share, -loss);
        pixel.xyz = faded > RESIDUE ? fmax(pixel.xyz, faded) : pixel.xyz;
    }
    const float alpha = trail.w - loss;
    if (alpha <= fmax(pixel.w, RESIDUE))
        return pixel;
    return (float4)(mix(trail.xyz, pixel.xyz, upper_share(pixel.w, alpha)), alpha);
}

kernel void fade(Source input, const Image before, Image trail, Sink output, float duration,
                 float delta, int mode)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const float loss = delta < duration ? fmax(delta, 0) / duration : 1;
    Quad pixels = fetch_quad(input, x, y);
    Quad kept = read_pixels(before, x, y, 4);
    FOR_PIXELS (i, 4) {
        pixels.at[i] = with_trail(visible(pixels.at[i]), kept.at[i], loss, mode);
        /* One very bright float would otherwise outlast the duration, by days. */
        kept.at[i] = clamp(pixels.at[i], 0.0f, 1.0f);
    }
    write_pixels(trail, x, y, 4, kept);
    emit_quad(output, x, y, pixels);
}

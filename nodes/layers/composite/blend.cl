/* One pixel over another, by the formulas of the W3C's "Compositing and Blending". */
#include "blend_modes.cl"
#include "level.cl"

float3 soft_light(float3 lower, float3 upper)
{
    const float3 lifted =
        lower <= 0.25f ? ((16 * lower - 12) * lower + 4) * lower : native_sqrt(lower);
    return lower + (2 * upper - 1) * (upper <= 0.5f ? lower * (1 - lower) : lifted - lower);
}

float3 blended(float3 lower, float3 upper, int mode)
{
    switch (mode) {
    case MODE_SUBTRACT: return fmax(lower - upper, 0.0f);
    case MODE_HARD_LIGHT: return blend_overlay(upper, lower);
    case MODE_SOFT_LIGHT: return soft_light(lower, upper);
    default: return blend_colors(lower, upper, mode);
    }
}

/* `cover` stands for the upper pixel's alpha. A colour that cannot be seen is never used, since it
 * may be NaN. */
float4 laid_over(float4 lower, float3 upper, float cover, int mode)
{
    if (!(cover > 0))
        return lower;
    if (!(lower.w > 0) || (cover == 1 && mode == MODE_NORMAL))
        return (float4)(upper, cover);
    if (mode != MODE_NORMAL)
        upper = fma(blended(lower.xyz, upper, mode) - upper, lower.w, upper);
    const float alpha = fma(1 - lower.w, cover, lower.w);
    return (float4)(fma(upper - lower.xyz, upper_share(cover, alpha), lower.xyz), alpha);
}

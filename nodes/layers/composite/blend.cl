/* One pixel over another, by the formulas of the W3C's "Compositing and Blending". */
#include "level.cl"

float3 hard_light(float3 lower, float3 upper)
{
    return upper <= 0.5f ? 2 * lower * upper : 1 - 2 * (1 - lower) * (1 - upper);
}

float3 soft_light(float3 lower, float3 upper)
{
    const float3 lifted =
        lower <= 0.25f ? ((16 * lower - 12) * lower + 4) * lower : native_sqrt(lower);
    return lower + (2 * upper - 1) * (upper <= 0.5f ? lower * (1 - lower) : lifted - lower);
}

float3 blended(float3 lower, float3 upper, int mode)
{
    switch (mode) {
    case MODE_ADD: return lower + upper;
    case MODE_MULTIPLY: return lower * upper;
    case MODE_SCREEN: return lower + upper - lower * upper;
    case MODE_OVERLAY: return hard_light(upper, lower);
    case MODE_DARKEN: return fmin(lower, upper);
    case MODE_LIGHTEN: return fmax(lower, upper);
    case MODE_DIFFERENCE: return fabs(lower - upper);
    case MODE_SUBTRACT: return fmax(lower - upper, 0.0f);
    case MODE_HARD_LIGHT: return hard_light(lower, upper);
    default: return soft_light(lower, upper);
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

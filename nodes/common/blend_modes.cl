/* How two colours combine, by the formulas of the W3C's "Compositing and Blending". */

/* The first options of a node's `mode`, in this order. */
#define BLEND_NORMAL 0
#define BLEND_ADD 1
#define BLEND_MULTIPLY 2
#define BLEND_SCREEN 3
#define BLEND_OVERLAY 4
#define BLEND_DARKEN 5
#define BLEND_LIGHTEN 6
#define BLEND_DIFFERENCE 7

float3 blend_overlay(float3 lower, float3 upper)
{
    return lower <= 0.5f ? 2 * lower * upper : 1 - 2 * (1 - lower) * (1 - upper);
}

/* For any of those but BLEND_NORMAL. */
float3 blend_colors(float3 lower, float3 upper, int mode)
{
    switch (mode) {
    case BLEND_ADD: return lower + upper;
    case BLEND_MULTIPLY: return lower * upper;
    case BLEND_SCREEN: return lower + upper - lower * upper;
    case BLEND_OVERLAY: return blend_overlay(lower, upper);
    case BLEND_DARKEN: return fmin(lower, upper);
    case BLEND_LIGHTEN: return fmax(lower, upper);
    default: return fabs(lower - upper);
    }
}

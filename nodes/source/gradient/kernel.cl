#include "alpha.cl"

/* In lengths from the ramp's start. `span` reaches from the first pixel to the last. */
float along_ramp(float2 offset, float2 span, int shape, float angle, float length_)
{
    const float stretch = 1 / fmax(length_, 1e-6f);
    if (shape == SHAPE_RADIAL)
        return 2 * length(offset) / fmax(length(span), 1) * stretch;
    if (shape == SHAPE_ANGULAR) {
        const float turns = atan2pi(offset.y, offset.x) / 2 - angle / 360;
        return (turns - floor(turns)) * stretch;
    }
    const float2 direction = (float2)(cospi(angle / 180), sinpi(angle / 180));
    return dot(offset, direction) / fmax(dot(span, fabs(direction)), 1) * stretch + 0.5f;
}

float extended(float along, float phase, int extend)
{
    if (extend == EXTEND_HOLD)
        return clamp(along - phase, 0.0f, 1.0f);
    /* A phase that has grown for weeks would round the ramp to steps. */
    along -= phase - 2 * floor(phase / 2);
    return extend == EXTEND_REPEAT ? along - floor(along) : fabs(along - 2 * rint(along / 2));
}

float4 pixel(int2 position, float2 size, int shape, float4 color, float4 color2, float2 center,
             float angle, float length_, float phase, int extend, bool smooth)
{
    const float2 span = round(size) - 1;
    const float2 offset = convert_float2(position) - center * span;
    float share = extended(along_ramp(offset, span, shape, angle, length_), phase, extend);
    if (smooth)
        share = smoothstep(0.0f, 1.0f, share);
    if (is_grey(OUTPUT_FORMAT))
        return mix(luminance(color), luminance(color2), share);
    const float4 mean =
        mix(premultiply(color, WEIGHT_LEVELS), premultiply(color2, WEIGHT_LEVELS), share);
    return unpremultiply(mean, WEIGHT_LEVELS);
}

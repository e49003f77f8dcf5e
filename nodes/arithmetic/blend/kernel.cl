/* The formulas are those of the W3C's "Compositing and Blending". */
float3 blended(float3 lower, float3 upper, int mode)
{
    switch (mode) {
    case MODE_ADD: return lower + upper;
    case MODE_MULTIPLY: return lower * upper;
    case MODE_SCREEN: return lower + upper - lower * upper;
    case MODE_OVERLAY: return lower <= 0.5f ? 2 * lower * upper : 1 - 2 * (1 - lower) * (1 - upper);
    case MODE_DARKEN: return fmin(lower, upper);
    case MODE_LIGHTEN: return fmax(lower, upper);
    case MODE_DIFFERENCE: return fabs(lower - upper);
    default: return upper;
    }
}

float4 pixel(float4 input, float4 input2, float opacity, float mask, int mode)
{
    const float cover = clamp(input2.w * opacity * mask, 0.0f, 1.0f);
    const float alpha = fma(1 - cover, input.w, cover);
    const float3 upper =
        fma(blended(input.xyz, input2.xyz, mode) - input2.xyz, input.w, input2.xyz);
    return (float4)(fma(upper - input.xyz, alpha > 0 ? cover / alpha : 0, input.xyz), alpha);
}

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
    default: return fabs(lower - upper);
    }
}

float4 pixel(float4 input, float4 input2, float opacity, float mask, int mode)
{
    const float cover = clamp(input2.w * (opacity * mask), 0.0f, 1.0f);
    const float alpha = fma(1 - cover, input.w, cover);
    float3 change = input2.xyz - input.xyz;
    if (mode > MODE_NORMAL)
        change = fma(blended(input.xyz, input2.xyz, mode) - input2.xyz, input.w, change);
    return (float4)(fma(change, upper_share(cover, alpha), input.xyz), alpha);
}

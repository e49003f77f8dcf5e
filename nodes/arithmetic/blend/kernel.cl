#include "blend_modes.cl"

float4 pixel(float4 input, float4 input2, float opacity, float mask, int mode)
{
    const float cover = clamp(input2.w * (opacity * mask), 0.0f, 1.0f);
    const float alpha = fma(1 - cover, input.w, cover);
    float3 change = input2.xyz - input.xyz;
    if (mode > MODE_NORMAL)
        change = fma(blend_colors(input.xyz, input2.xyz, mode) - input2.xyz, input.w, change);
    return (float4)(fma(change, upper_share(cover, alpha), input.xyz), alpha);
}

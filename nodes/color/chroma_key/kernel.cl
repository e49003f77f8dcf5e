#include "color.cl"

float2 chroma_of(float3 rgb)
{
    return rgb_to_ycrcb(rgb, 0).yz;
}

/* The chroma at full brightness, so that shadows on the screen are keyed too. Very dark pixels are
 * mostly noise, and are brightened less. */
float2 tint_of(float3 rgb)
{
    return chroma_of(rgb) * native_recip(fmax(largest_of(rgb), 0.2f));
}

/* Takes away the chroma that points towards the screen's, and keeps the brightness. */
float3 without_spill(float3 rgb, float2 screen, float amount)
{
    const float whole = dot(screen, screen);
    const float share =
        whole > FLT_EPSILON ? fmax(dot(chroma_of(rgb), screen), 0) * native_recip(whole) : 0;
    return rgb - amount * share * ycrcb_to_rgb((float3)(0, screen), 0);
}

float4 pixel(float4 input, float4 color, float tolerance, float softness, float spill, float *mask)
{
    const float2 screen = tint_of(color.xyz);
    const float beyond = fast_distance(tint_of(input.xyz), screen) - tolerance;
    *mask = clamp(beyond / fmax(softness, 1e-6f), 0.0f, 1.0f);
    return (float4)(without_spill(input.xyz, screen, spill), input.w * *mask);
}

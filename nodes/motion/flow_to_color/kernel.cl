#include "color.cl"

float4 pixel(float2 input, float max_speed, bool on_white)
{
    const float2 flow = all(isfinite(input)) ? input : 0;
    const float hue = atan2pi(flow.y, flow.x) / 2;
    const float strength = fmin(length(flow) / max_speed, 1.0f);
    return (float4)(hsv_to_rgb(on_white ? (float3)(hue, strength, 1) : (float3)(hue, 1, strength)),
                    1);
}

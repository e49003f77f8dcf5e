#include "color.cl"

/* Green, "A colour scheme for the display of astronomical intensity images", 2011. */
float3 cubehelix(float x)
{
    const float angle = 2 * M_PI_F * (0.5f / 3 - 1.5f * x);
    const float3 around = native_cos(angle) * (float3)(-0.14861f, -0.29227f, 1.97294f) +
                          native_sin(angle) * (float3)(1.78277f, -0.90649f, 0);
    return x + x * (1 - x) / 2 * around;
}

/* Three ramps that rise one after the other; `ends` says where each is done. */
float3 ramps(float x, float3 ends)
{
    const float3 starts = (float3)(0, ends.xy);
    return clamp((x - starts) / (ends - starts), 0.0f, 1.0f);
}

/* Channels that leave 0..1 are clipped when the pixel is stored. */
float3 color_at(float x, int map)
{
    switch (map) {
    case MAP_JET: return 1.5f - fabs(4 * x - (float3)(3, 2, 1));
    case MAP_HOT: return ramps(x, (float3)(0.4f, 0.8f, 1));
    case MAP_COOL: return (float3)(x, 1 - x, 1);
    case MAP_BONE: return (7 * x + ramps(x, (float3)(0.375f, 0.75f, 1)).zyx) / 8;
    case MAP_HSV: return color_of_hue(x);
    case MAP_SPRING: return (float3)(1, x, 1 - x);
    case MAP_SUMMER: return (float3)(x, (1 + x) / 2, 0.4f);
    case MAP_AUTUMN: return (float3)(1, x, 0);
    case MAP_WINTER: return (float3)(0, x, 1 - x / 2);
    default: return cubehelix(x);
    }
}

float4 pixel(float input, int map, float lower, float upper)
{
    return (float4)(color_at(fmin(fmax((input - lower) / (upper - lower), 0), 1), map), 1);
}

#define SIGMA_OF(radius, sigma) (sigma)
#define KEEPS_ALPHA true

#include "filter/gaussian.cl"

kernel void sharpen(const Image input, const Image blurred, Sink output, float amount,
                    float threshold)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    Quad pixels = read_pixels(input, x, y, 4);
    const Quad soft = read_pixels(blurred, x, y, 4);
    FOR_PIXELS (i, 4) {
        const float3 detail = pixels.at[i].xyz - soft.at[i].xyz;
        pixels.at[i].xyz += fabs(detail) < threshold ? (float3)(0) : amount * detail;
    }
    emit_quad(output, x, y, pixels);
}

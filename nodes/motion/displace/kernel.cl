#include "sample.cl"

kernel void displace(const Image input, Source flow, Sink output, float amount, int interpolation,
                     int border)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    Quad pixels = fetch_quad(flow, x, y);
    FOR_PIXELS (i, 4)
        pixels.at[i] =
            sample(input, fma(pixels.at[i].xy, -amount, (float2)(x + i, y)), interpolation, border);
    emit_quad(output, x, y, pixels);
}

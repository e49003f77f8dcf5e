#define REDUCTION reduction

#include "filter/morphology.cl"

kernel void subtract(const Image input, const Image upper, const Image lower, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    Quad pixels = read_pixels(input, x, y, 4);
    const Quad high = read_pixels(upper, x, y, 4);
    const Quad low = read_pixels(lower, x, y, 4);
    FOR_PIXELS (i, 4)
        pixels.at[i].xyz = high.at[i].xyz - low.at[i].xyz;
    emit_quad(output, x, y, pixels);
}

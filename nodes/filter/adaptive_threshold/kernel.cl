#define REDUCTION REDUCE_MEAN
#define SIGMA_OF(radius, sigma) (0.3f * (radius) + 0.5f)

#include "filter/box.cl"
#include "filter/gaussian.cl"

kernel void compare(const Image input, const Image average, Sink output, float offset, int mode,
                    float maximum)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    const float4 excess =
        greys_of(read_pixels(input, x, y, 4)) - greys_of(read_pixels(average, x, y, 4));
    const float4 above = mode == MODE_BINARY ? maximum : 0;
    emit_quad(
        output, x, y,
        quad_from_greys(excess + offset > level_slack(INPUT_FORMAT) ? above : maximum - above));
}

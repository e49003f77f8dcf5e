/* Erosion or dilation. The including file defines EXTREME, and START as what never wins. */

int reach_of(int radius, float sigma)
{
    return radius;
}

float weight_at(int distance, float sigma)
{
    return 1;
}

#define COMBINE(extreme, value, weight) ((weight) > 0 ? EXTREME(extreme, value) : (extreme))
#define FINISH(extreme, total) (extreme)

#include "separable.cl"

/* The shapes that don't separate, with the rows that OpenCV's getStructuringElement gives. */
kernel void filter_shape(const Image input, Sink output, int radius, int shape)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    Value extreme = START;
    for (int dy = max(-radius, -y); dy <= min(radius, input.height - 1 - y); dy++) {
        const int reach = shape == SHAPE_CROSS
                              ? (dy ? 0 : radius)
                              : (int)rint(sqrt((float)(radius * radius - dy * dy)));
        for (int at = max(x - reach, 0); at <= min(x + reach, input.width - 1); at++)
            extreme = EXTREME(extreme, VALUE_OF(read_pixel(input, at, y + dy)));
    }
    emit(output, x, y, PIXEL_OF(extreme));
}

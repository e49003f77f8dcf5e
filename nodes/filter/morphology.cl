/* Erosion and dilation. The including file defines REDUCTION, as box.cl asks. */
#include "box.cl"

/* The shapes that don't separate, with the rows that OpenCV's getStructuringElement gives. */
kernel void filter_shape(const Image input, Sink output, int radius, int shape, int reduction)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    float4 extreme = NEUTRAL;
    for (int dy = max(-radius, -y); dy <= min(radius, input.height - 1 - y); dy++) {
        const int reach = shape == SHAPE_CROSS
                              ? (dy ? 0 : radius)
                              : (int)rint(sqrt((float)(radius * radius - dy * dy)));
        for (int at = max(x - reach, 0); at <= min(x + reach, input.width - 1); at++) {
            const float4 value = read_pixel(input, at, y + dy);
            extreme = JOIN(extreme, value);
        }
    }
    emit(output, x, y, extreme);
}

#include "draw.cl"

float radius_of(CIRCLES_RECORD circle, float otherwise)
{
#if defined(CIRCLES_HAS_RADIUS)
    return circle.radius;
#elif defined(CIRCLES_HAS_SIZE)
    return circle.size / 2;
#else
    return otherwise;
#endif
}

kernel void list_circles(const List circles, List strokes, float2 center, float radius,
                         bool own_radius, float4 color, float thickness, bool fill)
{
    const int count = begin_strokes(strokes, circles.is_linked ? *circles.count : 1);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        if (circles.is_linked) {
            center = place_of(circles.items[i]);
            radius = own_radius ? radius_of(circles.items[i], radius) : radius;
        }
        strokes.items[i] = circle_stroke(center, radius, color, fill ? FILLED : thickness);
    }
}

#include "draw.cl"

kernel void mark_keypoints(const List keypoints, List strokes, bool rich, float radius,
                           float4 color, float thickness)
{
    const int count = begin_strokes(strokes, 2 * *keypoints.count) / 2;
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        const Keypoint point = keypoints.items[i];
        const float2 center = place_of(point);
        const float reach = rich && point.size > 0 ? point.size / 2 : radius;
        const float2 tip =
            center + reach * (float2)(cospi(point.angle / 180), sinpi(point.angle / 180));
        strokes.items[2 * i] = circle_stroke(center, reach, color, thickness);
        strokes.items[2 * i + 1] =
            rich && point.angle >= 0 ? segment_stroke(center, tip, color, thickness) : no_stroke();
    }
}

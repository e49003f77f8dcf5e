#include "draw.cl"

kernel void list_rectangles(const List rectangles, List strokes, float4 bounds, float2 offset,
                            float4 color, float thickness, bool fill)
{
    const int count = begin_strokes(strokes, rectangles.is_linked ? *rectangles.count : 1);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        if (rectangles.is_linked)
            bounds = rectangles.items[i].bounds;
        strokes.items[i] =
            box_stroke(bounds + (float4)(offset, 0, 0), color, fill ? FILLED : thickness);
    }
}

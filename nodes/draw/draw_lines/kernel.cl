#include "draw.cl"

kernel void list_lines(const List lines, List strokes, float2 start, float2 end, float4 color,
                       float thickness)
{
    const int count = begin_strokes(strokes, lines.is_linked ? *lines.count : 1);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        if (lines.is_linked) {
            start = lines.items[i].start;
            end = lines.items[i].end;
        }
        strokes.items[i] = segment_stroke(start, end, color, thickness);
    }
}

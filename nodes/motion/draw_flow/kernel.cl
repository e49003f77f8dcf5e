#include "constants.h"
#include "draw.cl"

kernel void list_arrows(const Image flow, List strokes, int spacing, float scale, float min_speed,
                        float4 color, float thickness)
{
    const int2 grid = (image_size(flow) + (spacing - 1) / 2) / spacing;
    const int count = begin_strokes(strokes, grid.x * grid.y * STROKES_IN_ARROW);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        const int arrow = i / STROKES_IN_ARROW, part = i % STROKES_IN_ARROW;
        const int2 cell = (int2)(arrow % grid.x, arrow / grid.x) * spacing + spacing / 2;
        const float2 motion = read_pixel(flow, cell.x, cell.y).xy;
        const float2 shaft = scale * motion;
        const float2 tip = convert_float2(cell) + shaft;
        const float2 aside = (part == 1 ? 0.15f : -0.15f) * (float2)(-shaft.y, shaft.x);
        const float2 tail = tip - (part == 0 ? shaft : 0.25f * shaft + aside);
        strokes.items[i] =
            length(motion) >= min_speed ? segment_stroke(tail, tip, color, thickness) : no_stroke();
    }
}

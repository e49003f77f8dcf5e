#include "draw.cl"

kernel void place_side_by_side(const Image input, const Image input2, Sink canvas)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    float4 pixel = (float4)(0, 0, 0, 1);
    if (is_inside(input, x, y))
        pixel = read_pixel(input, x, y);
    if (is_inside(input2, x - input.width, y))
        pixel = read_pixel(input2, x - input.width, y);
    if (is_inside(canvas, x, y))
        emit(canvas, x, y, pixel);
}

kernel void mark_matches(const List query, const List train, const List matches, List strokes,
                         int image, int left_width, float radius, float4 color, float thickness)
{
    const int count = begin_strokes(strokes, 3 * *matches.count) / 3;
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        const Match match = matches.items[i];
        global Stroke *own = strokes.items + 3 * i;
        if ((uint)match.query >= (uint)*query.count || (uint)match.train >= (uint)*train.count ||
            (image >= 0 && match.image != image)) {
            own[0] = own[1] = own[2] = no_stroke();
            continue;
        }
        const float2 start = place_of(query.items[match.query]);
        const float2 end = place_of(train.items[match.train]) + (float2)(left_width, 0);
        own[0] = segment_stroke(start, end, color, thickness);
        own[1] = circle_stroke(start, radius, color, thickness);
        own[2] = circle_stroke(end, radius, color, thickness);
    }
}

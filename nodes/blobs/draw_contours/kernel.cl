#include "draw.cl"

/* The line from a point to the next of its contour. The two lists need not agree. */
Stroke line_from(int index, ContourList contours, ContourPointList points, float4 color,
                 float4 hole_color, float thickness)
{
    const ContourPoint point = points.items[index];
    if ((uint)point.contour >= (uint)*contours.count)
        return no_stroke();
    const Contour contour = contours.items[point.contour];
    const int next = index + 1 < add_sat(contour.first, contour.count) ? index + 1 : contour.first;
    if ((uint)next >= (uint)*points.count)
        return no_stroke();
    return segment_stroke(place_of(point), place_of(points.items[next]),
                          contour.is_hole ? hole_color : color, thickness);
}

kernel void list_lines(const List contours, const List points, List strokes, float4 color,
                       float4 hole_color, float thickness)
{
    const int count = begin_strokes(strokes, *points.count);
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        strokes.items[i] = line_from(i, contours, points, color, hole_color, thickness);
}

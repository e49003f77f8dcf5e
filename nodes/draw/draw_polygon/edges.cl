/* From the list of corners to a list of edges. */
#include "draw.cl"

bool share_polygon(POINTS_LIST points, int one, int other)
{
#if defined(POINTS_HAS_CONTOUR)
    return points.items[one].contour == points.items[other].contour;
#else
    return true;
#endif
}

/* In strides that double and then halve, since a contour can have thousands of points. */
int first_of_polygon(POINTS_LIST points, int index)
{
    int stride = 1;
    for (; stride <= index && share_polygon(points, index, index - stride); stride *= 2)
        index -= stride;
    for (stride /= 2; stride; stride /= 2)
        if (stride <= index && share_polygon(points, index, index - stride))
            index -= stride;
    return index;
}

bool is_corner(POINTS_LIST points, int index)
{
    return all(isfinite(place_of(points.items[index])));
}

/* The first corner from `index` on in the polygon of `member`, or -1. Points that are not finite
 * are passed over, so that the polygon stays closed. */
int corner_from(POINTS_LIST points, int count, int index, int member)
{
    for (; index < count && share_polygon(points, member, index); index++)
        if (is_corner(points, index))
            return index;
    return -1;
}

float2 corner_at(POINTS_LIST points, int index)
{
    return clamp(place_of(points.items[index]), -1e6f, 1e6f);
}

kernel void list_edges(const List points, List strokes, float thickness, bool fill, bool closed)
{
    const int count = begin_strokes(strokes, *points.count);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        int next = -1;
        if (is_corner(points, i)) {
            next = corner_from(points, count, i + 1, i);
            if (next < 0 && (closed || fill))
                next = corner_from(points, count, first_of_polygon(points, i), i);
        }
        strokes.items[i] = next < 0 ? no_stroke()
                                    : segment_stroke(corner_at(points, i), corner_at(points, next),
                                                     0, fill ? 0 : thickness);
    }
}

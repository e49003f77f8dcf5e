/* From the corners of polygons to each zone's edges, and whether a place is within them.
 *
 * A polygon is a run of corners with one number. Polygons that share a number are one zone, and one
 * that lies within another of them is a hole. A polygon with a negative number is no zone. */
#include "constants.h"
#include "lists/anchor.cl"
#include "lists/batches.cl"

int zone_at(POLYGONS_LIST polygons, int corner)
{
#ifdef POLYGONS_HAS_CONTOUR
    return polygons.items[corner].contour;
#else
    return 0;
#endif
}

float2 corner_at(POLYGONS_LIST polygons, int corner)
{
    return (float2)(polygons.items[corner].x, polygons.items[corner].y);
}

/* Notes where the first `room` polygons start and the last of them ends. Returns how many there
 * are in all. Every work-item calls it. */
int find_polygons(POLYGONS_LIST polygons, global int *starts, int room, local int *space)
{
    const int corners = *polygons.count;
    int found = 0;
    for (int first = 0; has_batch(first, corners + 1); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const bool is_start = i == 0 || i == corners ||
                              (i < corners && zone_at(polygons, i) != zone_at(polygons, i - 1));
        const Scan order = group_scan(is_start, space);
        if (is_start && found + order.before <= room)
            starts[found + order.before] = i;
        found += order.total;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    return found - 1;
}

/* How many edges a zone has if `own` is its first polygon, and else 0. */
int edges_led_by(int own, POLYGONS_LIST polygons, global const int *starts, int count)
{
    const int zone = zone_at(polygons, starts[own]);
    bool leads = zone >= 0;
    int edges = 0;
    for (int i = 0; i < count; i++) {
        if (zone_at(polygons, starts[i]) == zone) {
            leads &= i >= own;
            edges += starts[i + 1] - starts[i];
        }
    }
    return leads ? edges : 0;
}

/* Every edge points down, so that zones which share one agree to the last bit on its two sides. */
Outline outline_of(int own, POLYGONS_LIST polygons, global const int *starts, int count,
                   global float4 *edges, int first)
{
    Outline outline = {(float2)(INFINITY), (float2)(-INFINITY), zone_at(polygons, starts[own]),
                       first, first};
    bool is_finite = true;
    for (int i = own; i < count; i++) {
        if (zone_at(polygons, starts[i]) != outline.zone)
            continue;
        float2 from = corner_at(polygons, starts[i + 1] - 1);
        for (int corner = starts[i]; corner < starts[i + 1]; corner++) {
            const float2 to = corner_at(polygons, corner);
            edges[outline.end++] = from.y < to.y ? (float4)(from, to) : (float4)(to, from);
            outline.least = fmin(outline.least, to);
            outline.greatest = fmax(outline.greatest, to);
            is_finite &= is_a_place(to);
            from = to;
        }
    }
    if (!is_finite)
        outline.least = outline.greatest = NAN;
    return outline;
}

/* `outline_counts` gets how many zones there are, and their `found`. */
kernel void outline_zones(const List polygons, int max_zones, global int *starts,
                          global float4 *edges, global Outline *outlines,
                          global int2 *outline_counts)
{
    local int space[SCAN_SPACE];
    const int found = find_polygons(polygons, starts, max_zones, space);
    const int count = min(found, max_zones);
    int zone_count = 0, edge_count = 0;
    for (int first = 0; has_batch(first, count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const int own_edges = i < count ? edges_led_by(i, polygons, starts, count) : 0;
        const Scan zone = group_scan(own_edges > 0, space);
        const Scan edge = group_scan(own_edges, space);
        if (own_edges > 0)
            outlines[zone_count + zone.before] =
                outline_of(i, polygons, starts, count, edges, edge_count + edge.before);
        zone_count += zone.total, edge_count += edge.total;
    }
    if (get_local_id(0) == 0)
        *outline_counts = (int2)(zone_count, found > max_zones ? found : zone_count);
}

bool is_near_bounds(Outline outline, float2 place, float margin)
{
    return is_a_place(place) &&
           all(place >= outline.least - margin && place <= outline.greatest + margin);
}

/* By the even-odd rule, with left and top borders inside and the others not. Closer to the border
 * than `margin`, a place is where it was before. */
bool zone_holds(Outline outline, global const float4 *edges, float2 place, float margin,
                bool held_before)
{
    bool is_within = false, is_on_border = false;
    for (int i = outline.first; i < outline.end; i++) {
        const float4 ends = edges[i];
        const float2 edge = ends.zw - ends.xy;
        const float2 offset = place - ends.xy;
        is_within ^= place.y >= ends.y && place.y < ends.w && offset.x * edge.y < offset.y * edge.x;
        /* fmax() passes over the NaN of an edge with no length. */
        const float2 gap = offset - edge * fmin(fmax(dot(offset, edge) / dot(edge, edge), 0), 1);
        is_on_border |= dot(gap, gap) < margin * margin;
    }
    return is_on_border ? held_before : is_within;
}

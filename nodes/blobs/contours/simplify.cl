/* Measures the traced contours and chooses their points, with a work-group for each contour. */
#include "order.cl"

#define SETTLED (-1)
#define NO_CUT INT_MAX

float squared_distance(int2 pixel, int2 from, int2 to)
{
    const float2 along = convert_float2(to - from);
    const float2 offset = convert_float2(pixel - from);
    const float length = dot(along, along);
    const float passed = dot(offset, along);
    const float aside = offset.x * along.y - offset.y * along.x;
    if (passed <= 0)
        return dot(offset, offset);
    return passed >= length ? dot(offset - along, offset - along) : aside * aside / length;
}

void find_farthest(global const TracePoint *trace, volatile global Chord *chords, int count,
                   float tolerance)
{
    FOR_ROW_SHARE (i, count, SCAN_GROUP) {
        const int from = chords[i].from;
        if (from == SETTLED)
            continue;
        const int to = chords[i].to % count;
        const float squared = squared_distance(trace[i].pixel, trace[from].pixel, trace[to].pixel);
        const uint distance = squared > tolerance * tolerance ? as_uint(squared) : 0;
        chords[i].distance = distance;
        if (distance)
            atomic_max(&chords[from].farthest, distance);
    }
}

/* Of several points that are equally far, the first. */
void choose_cuts(volatile global Chord *chords, int count)
{
    FOR_ROW_SHARE (i, count, SCAN_GROUP) {
        const int from = chords[i].from;
        if (from != SETTLED && chords[i].distance && chords[i].distance == chords[from].farthest)
            atomic_min(&chords[from].cut, i);
    }
}

/* Returns whether any of this work-item's points is still unsettled. */
bool cut_chords(global TracePoint *trace, volatile global Chord *chords, int count)
{
    bool goes_on = false;
    FOR_ROW_SHARE (i, count, SCAN_GROUP) {
        const int from = chords[i].from;
        if (from == SETTLED)
            continue;
        const int cut = chords[from].cut;
        const bool settles = cut == NO_CUT || cut == i;
        trace[i].is_kept = cut == i;
        if (settles || cut < i)
            chords[i].from = settles ? SETTLED : cut;
        else
            chords[i].to = cut;
        goes_on |= !settles;
    }
    return goes_on;
}

/* The first chord runs from the first point all the way around to itself. */
void clear_chords(global TracePoint *trace, volatile global Chord *chords, int count, bool is_fresh)
{
    FOR_ROW_SHARE (i, count, SCAN_GROUP) {
        chords[i].farthest = 0;
        chords[i].cut = NO_CUT;
        if (is_fresh) {
            chords[i].from = i == 0 ? SETTLED : 0;
            chords[i].to = count;
            trace[i].is_kept = i == 0;
        }
    }
}

/* Douglas and Peucker (1973), with all chords of one depth cut at once. One loop goes through both
 * the depths and the contours, because PoCL 3.1 dies on these barriers in nested loops. */
kernel void fit_polygons(const List contours, global TracePoint *trace, global Chord *chords,
                         float tolerance)
{
    local int goes_on;
    bool is_fresh = true;
    for (int number = get_group_id(0); number < *contours.count;) {
        const int count = contours.items[number].count;
        global TracePoint *points = trace + contours.items[number].first;
        volatile global Chord *own = chords + contours.items[number].first;
        clear_chords(points, own, count, is_fresh);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0)
            goes_on = false;
        find_farthest(points, own, count, tolerance);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        choose_cuts(own, count);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (cut_chords(points, own, count))
            goes_on = true;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        is_fresh = !goes_on;
        number += is_fresh ? get_num_groups(0) : 0;
    }
}

/* Left and top are negated, so that all four sides are maxima. */
enum { KEPT, DIAGONALS, TWICE_AREA, SIDES, TALLIES = SIDES + 4 };

/* Settles this work-item's points, and adds them to the group's tallies. */
void tally_points(global TracePoint *trace, int count, int simplify, local int *tallies)
{
    int kept = 0, diagonals = 0;
    uint twice_area = 0; /* may wrap around on the way */
    int4 sides = INT_MIN;
    FOR_ROW_SHARE (i, count, SCAN_GROUP) {
        const int2 pixel = trace[i].pixel;
        const int2 arrival = pixel - trace[i == 0 ? count - 1 : i - 1].pixel;
        const int2 step = trace[i + 1 == count ? 0 : i + 1].pixel - pixel;
        if (simplify != SIMPLIFY_POLYGON)
            trace[i].is_kept = simplify == SIMPLIFY_NONE || count == 1 || any(step != arrival);
        kept += trace[i].is_kept;
        diagonals += step.x && step.y;
        twice_area += pixel.x * step.y - pixel.y * step.x;
        sides = max(sides, (int4)(-pixel, pixel));
    }
    if (get_local_id(0) >= count)
        return;
    atomic_add(tallies + KEPT, kept);
    atomic_add(tallies + DIAGONALS, diagonals);
    atomic_add(tallies + TWICE_AREA, (int)twice_area);
    atomic_max(tallies + SIDES, sides.x);
    atomic_max(tallies + SIDES + 1, sides.y);
    atomic_max(tallies + SIDES + 2, sides.z);
    atomic_max(tallies + SIDES + 3, sides.w);
}

kernel void measure_contours(List contours, global TracePoint *trace, int simplify)
{
    local int tallies[TALLIES];
    const int own = get_local_id(0);
    for (int number = get_group_id(0); number < *contours.count; number += get_num_groups(0)) {
        Contour contour = contours.items[number];
        if (own < TALLIES)
            tallies[own] = own < SIDES ? 0 : INT_MIN;
        barrier(CLK_LOCAL_MEM_FENCE);
        tally_points(trace + contour.first, contour.count, simplify, tallies);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (own == 0) {
            const float4 sides = convert_float4(vload4(0, tallies + SIDES));
            const int steps = contour.count > 1 ? contour.count : 0;
            contour.area = abs(tallies[TWICE_AREA]) / 2.0f;
            contour.perimeter = steps + tallies[DIAGONALS] * (M_SQRT2_F - 1);
            contour.bounds = (float4)(0 - sides.xy, sides.xy + sides.zw + 1);
            contour.count = tallies[KEPT];
            contours.items[number] = contour;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void count_points(global const TracePoint *trace, global const int *trace_count,
                         global int *point_totals)
{
    local int space[SCAN_SPACE];
    if (is_idle_group(*trace_count))
        return;
    const int index = get_global_id(0);
    scan_tally(index < *trace_count && trace[index].is_kept, point_totals, space);
}

kernel void list_points(global const TracePoint *trace, global const int *trace_count,
                        global const int *point_totals, global const int *visit_count,
                        List contours, List points)
{
    local int space[SCAN_SPACE];
    if (is_idle_group(*trace_count))
        return;
    const int index = get_global_id(0);
    TracePoint traced = {0};
    if (index < *trace_count)
        traced = trace[index];
    const Scan place = scan_place(traced.is_kept, point_totals, space);
    const ContourPoint point = {traced.pixel.x, traced.pixel.y, traced.contour};
    if (traced.is_kept && place.before < points.capacity)
        points.items[place.before] = point;
    if (traced.is_first) {
        global Contour *contour = contours.items + traced.contour;
        contour->first = place.before;
        /* Both lists end before the first contour that does not fit whole. */
        if (place.before <= points.capacity && place.before + contour->count > points.capacity) {
            *points.count = place.before;
            *contours.count = traced.contour;
        }
    }
    if (is_last_item(*trace_count)) {
        if (place.total <= points.capacity)
            *points.count = place.total;
        /* A contour that was not traced has a point at least, so this is then a lower bound. */
        const int untraced =
            max(*contours.found - contours.capacity, (int)(visit_count[1] > visit_count[0]));
        *points.found = place.total + untraced;
    }
}

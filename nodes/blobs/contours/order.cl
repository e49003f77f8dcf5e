/* Every visit learns its contour's lowest visit, the head, and how far ahead that is. This is
 * Wyllie's pointer jumping, with many jumps in each launch. */
#include "visits.cl"

Span span_at(global const Visit *visits, global const Span *spans, bool is_first, int index)
{
    if (!is_first)
        return spans[index];
    const int next = visits[index].next;
    const Span step = {next, next == LOST ? LOST : index, 0, 1};
    return step;
}

/* A span that meets its own head again has been all around, and need grow no more. */
kernel void grow_spans(global const Visit *visits, global const int *visit_count, int is_first,
                       global const Span *shorter, global Span *spans)
{
    for (int index = get_global_id(0); index < *visit_count; index += get_global_size(0)) {
        Span span = span_at(visits, shorter, is_first, index);
        for (int jump = 1; jump < JUMPS && span.head != LOST; jump++) {
            const Span more = span_at(visits, shorter, is_first, span.end);
            if (more.head == span.head)
                break;
            if (more.head < span.head) {
                span.head = more.head;
                span.to_head = span.length + more.to_head;
            }
            span.end = more.end;
            span.length += more.length;
        }
        spans[index] = span;
    }
}

/* The grid has a work-item for all the room, and most groups lie past the end of the list. The
 * first never counts as idle, so that an empty list gets its count too. */
bool is_idle_group(int count)
{
    return (int)get_group_id(0) * SCAN_GROUP >= max(count, 1);
}

bool is_last_item(int count)
{
    return get_global_id(0) == ((max(count, 1) - 1) | (SCAN_GROUP - 1));
}

/* The length of the contour that a visit is the head of; 0 if there is none, or it is unwanted. */
int wanted_length(global const Visit *visits, global const Span *spans, int count, int index,
                  bool holes, int min_length)
{
    if (index >= count || spans[index].head != index)
        return 0;
    const Visit head = visits[index];
    const int length = spans[head.next].to_head + 1;
    return length >= min_length && (holes || !head.may_hole) ? length : 0;
}

kernel void count_contours(global const Visit *visits, global const int *visit_count,
                           global const Span *spans, bool holes, int min_length,
                           global int *contour_totals, global int *point_totals)
{
    local int space[SCAN_SPACE];
    if (is_idle_group(*visit_count))
        return;
    const int length =
        wanted_length(visits, spans, *visit_count, get_global_id(0), holes, min_length);
    scan_tally(length > 0, contour_totals, space);
    scan_tally(length, point_totals, space);
}

/* Until list_points, a contour's `first` and `count` are of the unsimplified trace. */
kernel void list_contours(global const Visit *visits, global const int *visit_count,
                          global const Span *spans, bool holes, int min_length,
                          global const int *contour_totals, global const int *point_totals,
                          global int *numbers, List contours)
{
    local int space[SCAN_SPACE];
    if (is_idle_group(*visit_count))
        return;
    const int index = get_global_id(0);
    const int length = wanted_length(visits, spans, *visit_count, index, holes, min_length);
    Scan place = scan_place(length > 0, contour_totals, space);
    const int first = scan_place(length, point_totals, space).before;
    const bool is_listed = length > 0 && place.before < contours.capacity;
    numbers[index] = is_listed ? place.before : LOST;
    if (is_listed) {
        const Contour contour = {
            .first = first, .count = length, .is_hole = visits[index].may_hole};
        contours.items[place.before] = contour;
    }
    if (is_last_item(*visit_count)) {
        const bool lost_some = visit_count[1] > visit_count[0];
        *contours.count = min(place.total, contours.capacity);
        *contours.found = place.total + lost_some;
    }
}

/* The border of a hole starts to the left of the hole's first pixel, one step before its head. */
kernel void trace_contours(global const Visit *visits, global const int *visit_count,
                           global const Span *spans, global const int *numbers, const List contours,
                           global TracePoint *trace, global int *trace_count)
{
    if (get_global_id(0) == 0) {
        const int last = *contours.count - 1;
        *trace_count = last < 0 ? 0 : contours.items[last].first + contours.items[last].count;
    }
    for (int index = get_global_id(0); index < *visit_count; index += get_global_size(0)) {
        const Span span = spans[index];
        const int number = span.head == LOST ? LOST : numbers[span.head];
        if (number == LOST)
            continue;
        const Contour contour = contours.items[number];
        const int position = (contour.count - span.to_head + contour.is_hole) % contour.count;
        const TracePoint point = {visits[index].pixel, number, position == 0, false};
        trace[contour.first + position] = point;
    }
}

/* One work-group places every record, and then compares each one's zones with those it was in. */
#include "outlines.cl"
#include "visitors.cl"

#define OUTSIDE (-1)

/* What a record is placed against. */
typedef struct {
    global const Outline *outlines;
    global const float4 *edges;
    global Zone *zones;
    int zone_count;
    global const Visitor *before;
    float margin, delta;
} Venue;

Zone empty_zone(Outline outline)
{
    const float2 size = outline.greatest - outline.least;
    const bool is_finite = is_a_place(size);
    const float2 middle = is_finite ? outline.least + size / 2 : 0;
    const Zone zone = {middle.x, middle.y, outline.zone, 0,
                       is_finite ? (float4)(outline.least, size) : 0};
    return zone;
}

/* Counts a record in each zone that holds it, and returns its stay in the first. `visitor` is null
 * for a record that is not followed. */
Stay visit(Venue venue, float2 place, global Visitor *visitor, int earlier)
{
    Stay first = {.zone = OUTSIDE};
    int count = 0;
    for (int i = 0; i < venue.zone_count; i++) {
        const Outline outline = venue.outlines[i];
        const float margin = earlier != NOBODY && count < MOST_STAYS ? venue.margin : 0;
        if (!is_near_bounds(outline, place, margin))
            continue;
        const int old = find_stay(venue.before, earlier, outline.zone);
        if (!zone_holds(outline, venue.edges, place, margin, old != NOBODY))
            continue;
        atomic_inc(&venue.zones[i].count);
        Stay stay = {.zone = outline.zone};
        if (old != NOBODY)
            stay = stay_after(venue.before[earlier].stays[old], venue.delta);
        if (first.zone == OUTSIDE)
            first = stay;
        if (visitor && count < MOST_STAYS)
            visitor->stays[count++] = stay;
    }
    if (visitor)
        visitor->place = place, visitor->count = count;
    return first;
}

/* One that is missing stays in those of its zones that still exist. Returns whether there are any.
 */
bool keep_waiting(Venue venue, global Visitor *visitor, int earlier)
{
    int count = 0;
    for (int i = 0; i < venue.zone_count && count < venue.before[earlier].count; i++) {
        const int old = find_stay(venue.before, earlier, venue.outlines[i].zone);
        if (old != NOBODY) {
            atomic_inc(&venue.zones[i].count);
            visitor->stays[count++] = stay_after(venue.before[earlier].stays[old], venue.delta);
        }
    }
    visitor->place = venue.before[earlier].place;
    visitor->count = count;
    return count > 0;
}

/* Does this work-item's share of the records, and returns how many of them are in a zone. */
int place_records(Venue venue, Roster roster, global Visitor *visitors, LIST_LIST list,
                  bool by_feet, LIST_OUT_LIST list_out)
{
    int inside = 0;
    FOR_ROW_SHARE (i, *list.count, SCAN_GROUP) {
        const bool is_followed = i < roster.listed && roster.now.items[i].missing == 0;
        if (i < roster.listed)
            visitors[i].count = 0;
        const LIST_RECORD item = list.items[i];
        const Stay stay = visit(venue, anchor_of(item, by_feet), is_followed ? visitors + i : 0,
                                is_followed ? roster.now.items[i].earlier : NOBODY);
        LIST_OUT_RECORD placed = LIST_OUT_FROM(item);
        placed.zone = stay.zone;
        placed.dwell = dwell_of(stay);
        list_out.items[i] = placed;
        inside += stay.zone != OUTSIDE;
    }
    return inside;
}

kernel void visit_zones(const List list_in, int anchor, float margin, int persistence,
                        int max_count, float delta, global const Outline *outlines,
                        global const float4 *edges, global const int2 *outline_counts, List ids,
                        const List ids_before, global int *table, global int *later,
                        global Visitor *visitors, global const Visitor *visitors_before,
                        global int *total, global const int *total_before, List list_out,
                        List zones, List events, global int *count, global int *entries,
                        global int *entered, global int *left)
{
    local int space[SCAN_SPACE];
    const bool by_feet = anchor == ANCHOR_FEET;
    const int2 counts = *outline_counts;
    const Venue venue = {outlines, edges, zones.items, counts.x, visitors_before, margin, delta};
    FOR_ROW_SHARE (i, venue.zone_count, SCAN_GROUP)
        zones.items[i] = empty_zone(outlines[i]);
    const Roster roster = roster_of(list_in, max_count, ids, ids_before, table, later);
    const int known = update_roster(roster, list_in, by_feet, persistence, space);

    int own_inside = place_records(venue, roster, visitors, list_in, by_feet, list_out);
    for (int i = roster.listed + get_local_id(0); i < known; i += SCAN_GROUP)
        own_inside += keep_waiting(venue, visitors + i, ids.items[i].earlier);
    barrier(CLK_GLOBAL_MEM_FENCE);

    const int inside = group_scan(own_inside, space).total;
    const int2 moves = list_events(events, roster, known, visitors, visitors_before, delta, space);
    if (get_local_id(0) == 0) {
        *list_out.count = *list_out.found = *list_in.count;
        *zones.count = counts.x;
        *zones.found = counts.y;
        *events.count = min(moves.x + moves.y, events.capacity);
        *events.found = events_found(roster, list_in, moves.x + moves.y);
        *count = inside;
        *entries = *total = add_sat(*total_before, moves.y);
        *left = moves.x > 0;
        *entered = moves.y > 0;
    }
}

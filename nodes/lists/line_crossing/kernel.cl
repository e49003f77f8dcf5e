/* A record is taken to move straight from where it was last seen to where it is now. */
#include "constants.h"
#include "lists/roster.cl"

typedef struct {
    float2 start, end;
    float margin;
} Gate;

/* x runs from 0 at the start to 1 at the end, and y is the distance forward of the line. A line of
 * no length gives NaN, which is on neither side. */
float2 relative_to_line(float2 place, Gate gate)
{
    const float2 line = gate.end - gate.start;
    const float2 offset = place - gate.start;
    const float squared = dot(line, line);
    const float across = fma(offset.x, line.y, -offset.y * line.x);
    return (float2)(dot(offset, line) / squared, squared > 0 ? across * rsqrt(squared) : NAN);
}

int side_of(float2 relative)
{
    return (relative.y > 0) - (relative.y < 0);
}

/* Returns 1 if this step completes a crossing forward, -1 if backward, and else 0. */
int walk_to(Walker *walker, float2 place, Gate gate)
{
    const float2 from = relative_to_line(walker->place, gate);
    const float2 to = relative_to_line(place, gate);
    walker->place = place;
    /* A newcomer has crossed nothing, and nor has one that the line was moved over. */
    if (side_of(from) != 0 && side_of(from) != walker->side)
        walker->side = walker->settled_side = side_of(from);
    if (side_of(to) == 0)
        return 0;
    if (side_of(to) != walker->side) {
        const float along = mix(from.x, to.x, from.y / (from.y - to.y));
        walker->went_through = along >= 0 && along <= 1;
        walker->side = side_of(to);
    }
    if (walker->settled_side == 0)
        walker->settled_side = walker->side;
    if (walker->side == walker->settled_side || fabs(to.y) < gate.margin)
        return 0;
    walker->settled_side = walker->side;
    return walker->went_through ? walker->side : 0;
}

/* Brings the walker of the roster's entry `i` up to date, and returns what walk_to() does. */
int follow(int i, Roster roster, LIST_LIST list, bool by_feet, global Walker *walkers,
           global const Walker *before, Gate gate)
{
    const FollowedId entry = roster.now.items[i];
    const float2 place = entry.missing == 0 ? anchor_of(list.items[i], by_feet) : 0;
    Walker walker = {place};
    if (entry.earlier != NOBODY)
        walker = before[entry.earlier];
    const int direction = entry.missing == 0 ? walk_to(&walker, place, gate) : 0;
    walkers[i] = walker;
    return direction;
}

kernel void count_crossings(const List list, float2 start, float2 end, int anchor, float margin,
                            int persistence, int max_count, List ids, const List ids_before,
                            global int *table, global int *later, global Walker *walkers,
                            global const Walker *walkers_before, global int2 *totals,
                            global const int2 *totals_before, global int *forward,
                            global int *backward, global int *crossed, List events)
{
    local int space[SCAN_SPACE];
    const bool by_feet = anchor == ANCHOR_FEET;
    const Gate gate = {start, end, margin};
    const Roster roster = roster_of(list, max_count, ids, ids_before, table, later);
    const int count = update_roster(roster, list, by_feet, persistence, space);
    int crossings = 0, own_forward = 0;
    for (int first = 0; has_batch(first, count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const int direction =
            i < count ? follow(i, roster, list, by_feet, walkers, walkers_before, gate) : 0;
        const Scan order = group_scan(direction != 0, space);
        if (direction != 0) {
            const float2 place = walkers[i].place;
            const Crossing event = {place.x, place.y, ids.items[i].id, direction > 0};
            events.items[crossings + order.before] = event;
        }
        crossings += order.total;
        own_forward += direction > 0;
    }
    const int forwards = group_scan(own_forward, space).total;
    if (get_local_id(0) == 0) {
        *totals = add_sat(*totals_before, (int2)(forwards, crossings - forwards));
        *forward = (*totals).x;
        *backward = (*totals).y;
        *crossed = crossings > 0;
        *events.count = crossings;
        *events.found = events_found(roster, list, crossings);
    }
}

/* Casiez, Roussel and Vogel, "1 Euro filter: a simple speed-based low-pass filter for noisy input
 * in interactive systems", 2012. */
#include "constants.h"
#include "lists/roster.cl"

#define SPEED_LAG (1 / (2 * M_PI_F)) /* the speed is smoothed at 1 Hz */

float8 numbers_of(LIST_RECORD item)
{
    float8 numbers = 0;
    numbers.s01 = (float2)(item.x, item.y);
#ifdef LIST_HAS_Z
    numbers.s2 = item.z;
#endif
#ifdef LIST_HAS_BOUNDS
    numbers.hi = item.bounds;
#endif
    return numbers;
}

LIST_RECORD with_numbers(LIST_RECORD item, float8 numbers)
{
    item.x = numbers.s0;
    item.y = numbers.s1;
#ifdef LIST_HAS_Z
    item.z = numbers.s2;
#endif
#ifdef LIST_HAS_BOUNDS
    item.bounds = numbers.hi;
#endif
    return item;
}

/* `lag` is the time constant: 1 / (2 pi) over the cutoff. */
float8 low_pass(float8 old, float8 sample, float8 lag, float elapsed)
{
    return mix(sample, old, lag / (elapsed + lag));
}

/* A number that is or was not finite starts afresh, and leaves the others alone. */
Filter filtered(Filter old, float8 sample, float delta, float seconds, float responsiveness)
{
    const float elapsed = old.absence + delta;
    if (!(elapsed > 0))
        return old;
    const float8 speed = low_pass(old.speed, (sample - old.value) / elapsed, SPEED_LAG, elapsed);
    const float8 lag = seconds / (1 + 2 * M_PI_F * seconds * responsiveness * fabs(speed));
    const float8 value = low_pass(old.value, sample, lag, elapsed);
    const int8 is_sound = isfinite(speed) & isfinite(value);
    const Filter filter = {select(sample, value, is_sound), select((float8)(0), speed, is_sound)};
    return filter;
}

kernel void smooth_records(const List list_in, float seconds, float responsiveness, int persistence,
                           int max_count, float delta, List ids, const List ids_before,
                           global int *table, global int *later, global Filter *filters,
                           global const Filter *filters_before, List list_out)
{
    local int space[SCAN_SPACE];
    const Roster roster = roster_of(list_in, max_count, ids, ids_before, table, later);
    const int count = update_roster(roster, list_in, false, persistence, space);
    FOR_ROW_SHARE (i, roster.listed, SCAN_GROUP) {
        const LIST_RECORD item = list_in.items[i];
        const int earlier = ids.items[i].earlier;
        Filter filter = {numbers_of(item)};
        if (earlier != NOBODY)
            filter =
                filtered(filters_before[earlier], filter.value, delta, seconds, responsiveness);
        filters[i] = filter;
        list_out.items[i] = with_numbers(item, filter.value);
    }
    for (int i = roster.listed + get_local_id(0); i < count; i += SCAN_GROUP) {
        filters[i] = filters_before[ids.items[i].earlier];
        filters[i].absence += delta;
    }
    if (get_local_id(0) == 0) {
        *list_out.count = roster.listed;
        *list_out.found = *list_in.count;
    }
}

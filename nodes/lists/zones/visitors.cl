/* The zones that one followed record is in, and for how long it has been in each. */
#include "constants.h"
#include "lists/roster.cl"

#define TICKS_A_SECOND 0x1p32f

/* Scaling by a power of two is exact, so no rounding adds up. */
Stay stay_after(Stay stay, float delta)
{
    const ulong ticks = add_sat(upsample(stay.seconds, stay.fraction),
                                convert_ulong_sat_rte(fmax(delta, 0) * TICKS_A_SECOND));
    const Stay longer = {ticks >> 32, (uint)ticks, stay.zone};
    return longer;
}

float dwell_of(Stay stay)
{
    return stay.seconds + stay.fraction / TICKS_A_SECOND;
}

/* Which of the stays of the visitor at `place` is in that zone. Either may be NOBODY. */
int find_stay(global const Visitor *visitors, int place, int zone)
{
    const int count = place == NOBODY ? 0 : visitors[place].count;
    int found = NOBODY;
    for (int i = 0; i < count; i++)
        found = visitors[place].stays[i].zone == zone ? i : found;
    return found;
}

/* A bit for each stay of `one` in a zone that the visitor at `place` among `others` is not in. */
uint stays_apart(global const Visitor *one, global const Visitor *others, int place)
{
    uint apart = 0;
    for (int i = 0; i < one->count; i++)
        apart |= (uint)(find_stay(others, place, one->stays[i].zone) == NOBODY) << i;
    return apart;
}

/* Writes an event for each of the stays in `chosen`, from `next` on as far as there is room. */
void write_events(ZoneEventList events, int next, ZoneEvent event, global const Visitor *visitor,
                  uint chosen, float delta)
{
    for (int i = 0; chosen >> i && next < events.capacity; i++) {
        if (chosen >> i & 1) {
            event.zone = visitor->stays[i].zone;
            event.dwell = dwell_of(stay_after(visitor->stays[i], delta));
            events.items[next++] = event;
        }
    }
}

/* Lists who has left and then who has entered, and returns how many there are of each. Every
 * work-item calls it, once all the `count` visitors are written. */
int2 list_events(ZoneEventList events, Roster roster, int count, global const Visitor *visitors,
                 global const Visitor *before, float delta, local int *space)
{
    const int old_count = *roster.before.count;
    int exits = 0, entries = 0;
    for (int first = 0; has_batch(first, old_count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const uint ended = i < old_count ? stays_apart(before + i, visitors, roster.later[i]) : 0;
        const Scan order = group_scan(popcount(ended), space);
        if (ended) {
            const int later = roster.later[i];
            const float2 place = later == NOBODY ? before[i].place : visitors[later].place;
            const ZoneEvent event = {place.x, place.y, roster.before.items[i].id};
            write_events(events, exits + order.before, event, before + i, ended, delta);
        }
        exits += order.total;
    }
    for (int first = 0; has_batch(first, count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        global const FollowedId *entry = roster.now.items + (i < count ? i : 0);
        const uint begun = i < count ? stays_apart(visitors + i, before, entry->earlier) : 0;
        const Scan order = group_scan(popcount(begun), space);
        if (begun) {
            const float2 place = visitors[i].place;
            const ZoneEvent event = {place.x, place.y, entry->id, .is_entry = true};
            write_events(events, exits + entries + order.before, event, visitors + i, begun, 0);
        }
        entries += order.total;
    }
    return (int2)(exits, entries);
}

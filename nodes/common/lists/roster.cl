/* Matches the records of the pin "list" with those of earlier frames, by their ids, in one
 * work-group of SCAN_GROUP. roster.h plans it.
 *
 * The roster has an entry for each record, at that record's index, and after those one for each id
 * that is missing, the latest first. A node keeps its own state in an array beside it, and finds an
 * entry's old state at `earlier`.
 *
 * A record is not followed if it has no id or no finite place, or if one before it has its id. */
#include "group.cl"
#include "lists/anchor.cl"
#include "lists/batches.cl"

#define NOBODY (-1)
#define NOT_FOLLOWED (-1) /* as an entry's `missing` */

typedef struct {
    FollowedIdList now, before;
    /* A hash table, at most a quarter full, of the first entry with each id. Where an id lies in it
     * depends on the order of the work-items, but what is found there does not. */
    global int *table;
    int slots;
    global int *later; /* for each entry of `before`, its place in `now`, or NOBODY */
    int listed;        /* how many entries stand for records */
} Roster;

Roster roster_of(LIST_LIST list, int max_count, FollowedIdList ids, FollowedIdList ids_before,
                 global int *table, global int *later)
{
#ifdef LIST_HAS_ID
    const int listed = min(*list.count, max_count);
#else
    const int listed = 0;
#endif
    const Roster roster = {ids, ids_before, table, 4 * max(listed, 1), later, listed};
    return roster;
}

FollowedId entry_for(LIST_RECORD item, bool by_feet)
{
    FollowedId entry = {.earlier = NOBODY};
    entry.missing = is_a_place(anchor_of(item, by_feet)) ? 0 : NOT_FOLLOWED;
#ifdef LIST_HAS_ID
    entry.id = item.id;
#endif
#ifdef LIST_HAS_INDEX
    entry.index = item.index;
#endif
    return entry;
}

/* Entries are read field by field, since other work-items may be writing their other fields. */
bool same_id(global const FollowedId *one, global const FollowedId *other)
{
    return one->id == other->id && one->index == other->index;
}

/* Multiplicative hashing: Knuth, The Art of Computer Programming, volume 3, section 6.4. */
int first_slot(Roster roster, global const FollowedId *entry)
{
    const uint golden = 0x9E3779B9u;
    const uint mixed = (uint)entry->id * golden + (uint)entry->index;
    return mul_hi((mixed ^ mixed >> 16) * golden, (uint)roster.slots);
}

int next_slot(Roster roster, int slot)
{
    return slot + 1 < roster.slots ? slot + 1 : 0;
}

void add_to_table(Roster roster, int place)
{
    global const FollowedId *entry = roster.now.items + place;
    int slot = first_slot(roster, entry);
    int holder = atomic_cmpxchg(roster.table + slot, NOBODY, place);
    while (holder != NOBODY && !same_id(roster.now.items + holder, entry)) {
        slot = next_slot(roster, slot);
        holder = atomic_cmpxchg(roster.table + slot, NOBODY, place);
    }
    if (holder > place)
        atomic_min(roster.table + slot, place);
}

/* The first record with this entry's id, or NOBODY. */
int find_in_table(Roster roster, global const FollowedId *entry)
{
    int slot = first_slot(roster, entry);
    while (roster.table[slot] != NOBODY && !same_id(roster.now.items + roster.table[slot], entry))
        slot = next_slot(roster, slot);
    return roster.table[slot];
}

void enter_records(Roster roster, LIST_LIST list, bool by_feet)
{
    FOR_ROW_SHARE (slot, roster.slots, SCAN_GROUP)
        roster.table[slot] = NOBODY;
    FOR_ROW_SHARE (i, roster.listed, SCAN_GROUP)
        roster.now.items[i] = entry_for(list.items[i], by_feet);
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_ROW_SHARE (i, roster.listed, SCAN_GROUP)
        if (roster.now.items[i].missing != NOT_FOLLOWED)
            add_to_table(roster, i);
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_ROW_SHARE (i, roster.listed, SCAN_GROUP)
        if (find_in_table(roster, roster.now.items + i) != i)
            roster.now.items[i].missing = NOT_FOLLOWED;
}

/* Fills `now` and `later`, and returns how many entries there are. Every work-item calls it. An id
 * is forgotten once it has been missing for more than `persistence` frames, or for lack of room. */
int update_roster(Roster roster, LIST_LIST list, bool by_feet, int persistence, local int *space)
{
    enter_records(roster, list, by_feet);
    const int old_count = *roster.before.count;
    int count = roster.listed;
    for (int first = 0; has_batch(first, old_count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        global const FollowedId *old = roster.before.items + (i < old_count ? i : 0);
        const bool was_followed = i < old_count && old->missing != NOT_FOLLOWED;
        int place = was_followed ? find_in_table(roster, old) : NOBODY;
        if (place != NOBODY)
            roster.now.items[place].earlier = i;
        const bool is_awaited = was_followed && place == NOBODY && old->missing < persistence;
        const Scan awaited = group_scan(is_awaited, space);
        if (is_awaited && count + awaited.before < roster.now.capacity) {
            const FollowedId entry = {old->id, old->index, old->missing + 1, i};
            place = count + awaited.before;
            roster.now.items[place] = entry;
        }
        if (i < old_count)
            roster.later[i] = place;
        count = min(count + awaited.total, roster.now.capacity);
    }
    if (get_local_id(0) == 0)
        *roster.now.count = *roster.now.found = count;
    barrier(CLK_GLOBAL_MEM_FENCE);
    return count;
}

/* The `found` of a list of events that has room for "max_count". Records that were too many to
 * follow make it overflow, so that the host tells the user to raise that pin. */
int events_found(Roster roster, LIST_LIST list, int events)
{
    return roster.listed > 0 && *list.count > roster.listed ? max(events, *list.count) : events;
}

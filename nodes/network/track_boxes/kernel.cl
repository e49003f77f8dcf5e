/* Zhang et al., "ByteTrack: multi-object tracking by associating every detection box", 2022.
 * Pairs are made best first, not by the Hungarian method, and a smoothed velocity stands in for the
 * Kalman filter. Each kernel is one work-group. */
#include "boxes/box.cl"
#include "constants.h"
#include "group.cl"
#include "ids.cl"
#include "lists/batches.cl"

#define NOBODY (-1)
#define UNSOUND (-2) /* the partner of a box that takes no part */
#define WEAK_BOX_OVERLAP 0.5f

typedef struct {
    global Entrant *entrants;
    int count;
} Side;

Entrant entrant_of_track(Track track, bool by_class)
{
    const float4 moved = (float4)(track.velocity * (track.missing + 1.0f), 0, 0);
    const Entrant entrant = {track.bounds + moved, by_class ? track.class : 0, !track.missing,
                             NOBODY, NOBODY};
    return entrant;
}

Entrant entrant_of_box(BOXES_RECORD item, float threshold, bool by_class)
{
    const Entrant entrant = {item.bounds, by_class ? CLASS_OF(item) : 0, item.score > threshold,
                             NOBODY, is_sound_box(item.bounds, item.score) ? NOBODY : UNSOUND};
    return entrant;
}

/* 0 if they cannot be a pair. Any strong box comes before all weak ones. */
float affinity_of(global const Entrant *track, global const Entrant *box, float min_overlap)
{
    if (track->partner != NOBODY || box->partner != NOBODY || track->class != box->class)
        return 0;
    const float overlap = overlap_of(track->bounds, box->bounds);
    if (overlap <= min_overlap)
        return 0;
    if (box->is_strong)
        return 1 + overlap;
    return track->is_strong && overlap > WEAK_BOX_OVERLAP ? overlap : 0;
}

void choose_favourites(Side side, Side others, bool are_tracks, float min_overlap)
{
    FOR_ROW_SHARE (i, side.count, SCAN_GROUP) {
        global Entrant *own = side.entrants + i;
        const int choices = own->partner == NOBODY ? others.count : 0;
        int favourite = NOBODY;
        float best = 0;
        for (int j = 0; j < choices; j++) {
            global const Entrant *other = others.entrants + j;
            const float affinity =
                affinity_of(are_tracks ? own : other, are_tracks ? other : own, min_overlap);
            favourite = affinity > best ? j : favourite;
            best = fmax(best, affinity);
        }
        own->favourite = favourite;
    }
}

/* Counts the pairs in `made`. */
void pair_favourites(Side tracks, Side boxes, local int *made)
{
    FOR_ROW_SHARE (i, tracks.count, SCAN_GROUP) {
        const int box = tracks.entrants[i].favourite;
        if (box != NOBODY && boxes.entrants[box].favourite == i) {
            tracks.entrants[i].partner = box;
            boxes.entrants[box].partner = i;
            atomic_inc(made);
        }
    }
}

/* Pairing all who are each other's favourites, round by round, equals taking the best pair first.
 */
kernel void pair_up(const List boxes_in, global const Track *tracks_before,
                    global const Tally *tally_before, float threshold, float min_overlap,
                    bool by_class, int max_count, global Entrant *expected, global Entrant *seen)
{
    local int made;
    const Side tracks = {expected, tally_before->tracks};
    const Side boxes = {seen, min(*boxes_in.count, max_count)};
    FOR_ROW_SHARE (i, tracks.count, SCAN_GROUP)
        expected[i] = entrant_of_track(tracks_before[i], by_class);
    FOR_ROW_SHARE (i, boxes.count, SCAN_GROUP)
        seen[i] = entrant_of_box(boxes_in.items[i], threshold, by_class);
    do {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0)
            made = 0;
        choose_favourites(tracks, boxes, true, min_overlap);
        choose_favourites(boxes, tracks, false, min_overlap);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        pair_favourites(tracks, boxes, &made);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while (made);
}

/* A young track's velocity is the mean of its steps, so that it does not start from rest. */
Track found_again(Track track, BOXES_RECORD item, float smoothing)
{
    const float4 change = item.bounds - track.bounds;
    const float2 step = (change.xy + change.zw / 2) / (track.missing + 1.0f);
    track.velocity = mix(step, track.velocity, fmin(smoothing, track.age / (track.age + 1.0f)));
    track.bounds = item.bounds;
    track.class = CLASS_OF(item);
    track.age = add_sat(track.age, 1);
    track.missing = 0;
    return track;
}

/* Moves the old tracks on, and gives how many last. A box's partner becomes its track's new place.
 */
int keep_tracks(global const Track *before, Side expected, BOXES_LIST boxes, global Entrant *seen,
                int persistence, float smoothing, int min_age, global Track *tracks,
                local int *space)
{
    int count = 0;
    for (int first = 0; has_batch(first, expected.count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const int box = i < expected.count ? expected.entrants[i].partner : NOBODY;
        const bool waits =
            i < expected.count && before[i].missing < persistence && before[i].age >= min_age;
        const Scan scan = group_scan(box != NOBODY || waits, space);
        const int place = count + scan.before;
        if (box != NOBODY) {
            tracks[place] = found_again(before[i], boxes.items[box], smoothing);
            seen[box].partner = place;
        } else if (waits) {
            tracks[place] = before[i];
            tracks[place].missing++;
        }
        count += scan.total;
    }
    return count;
}

/* Gives how many boxes want a track, whether or not there is room. */
int start_tracks(Side seen, BOXES_LIST boxes, Tally tally, int max_count, global Track *tracks,
                 local int *space)
{
    int count = 0;
    for (int first = 0; has_batch(first, seen.count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const bool starts =
            i < seen.count && seen.entrants[i].partner == NOBODY && seen.entrants[i].is_strong;
        const Scan scan = group_scan(starts, space);
        const int place = tally.tracks + count + scan.before;
        if (starts && place < max_count) {
            const Track track = {.bounds = boxes.items[i].bounds,
                                 .id = new_id(tally.ids, count + scan.before),
                                 .class = CLASS_OF(boxes.items[i])};
            tracks[place] = track;
            seen.entrants[i].partner = place;
        }
        count += scan.total;
    }
    return count;
}

int list_tracked(Side seen, BOXES_LIST boxes, global const Track *tracks, int min_age,
                 global BOXES_OUT_RECORD *listed, local int *space)
{
    int count = 0;
    for (int first = 0; has_batch(first, seen.count); first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const int place = i < seen.count ? seen.entrants[i].partner : NOBODY;
        const bool is_listed = place >= 0 && tracks[place].age >= min_age;
        const Scan scan = group_scan(is_listed, space);
        if (is_listed) {
            BOXES_OUT_RECORD item = BOXES_OUT_FROM(boxes.items[i]);
            item.id = tracks[place].id;
            item.velocity = tracks[place].velocity;
            listed[count + scan.before] = item;
        }
        count += scan.total;
    }
    return count;
}

kernel void follow(const List boxes_in, global const Track *tracks_before,
                   global const Tally *tally_before, global Entrant *expected, global Entrant *seen,
                   int persistence, float smoothing, int min_age, int max_count,
                   global Track *tracks, global Tally *tally, List boxes_out)
{
    local int space[SCAN_SPACE];
    const Side old = {expected, tally_before->tracks};
    const Side boxes = {seen, min(*boxes_in.count, max_count)};
    const Tally kept = {keep_tracks(tracks_before, old, boxes_in, seen, persistence, smoothing,
                                    min_age, tracks, space),
                        tally_before->ids};
    barrier(CLK_GLOBAL_MEM_FENCE);
    const int newcomers = start_tracks(boxes, boxes_in, kept, max_count, tracks, space);
    const int count = list_tracked(boxes, boxes_in, tracks, min_age, boxes_out.items, space);
    if (get_local_id(0) == 0) {
        const int started = min(newcomers, max_count - kept.tracks);
        tally->tracks = kept.tracks + started;
        tally->ids = ids_after(kept.ids, started);
        *boxes_out.count = count;
        *boxes_out.found = count + newcomers - started + *boxes_in.count - boxes.count;
    }
}

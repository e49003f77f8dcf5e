/* One work-group pairs the tracks with the blobs, the closest pair first. Two that are each other's
 * favourite would be paired in that order anyway, so each round takes all such pairs at once. */
#include "constants.h"
#include "ids.cl"
#include "scan.cl"

#define NOBODY (-1)

/* A track or blob that is yet to choose names itself. */
Candidate candidate_of(int index, float2 place, int area, float size_weight)
{
    const Candidate candidate = {place, size_weight * sqrt((float)max(area, 0)), index};
    return candidate;
}

/* Others are read field by field, since their owners may be writing their favourites. */
bool is_single(global const Candidate *candidate)
{
    return !isnan(candidate->place.x);
}

/* The best of the candidates from `first` up to `end`. Of equals, the earliest. */
int favourite_of(Candidate own, global const Candidate *candidates, int first, int end,
                 float max_distance)
{
    int favourite = NOBODY;
    float lowest = INFINITY;
    for (int i = first; i < end; i++) {
        const float2 offset = candidates[i].place - own.place;
        const float growth = candidates[i].size - own.size;
        const float squared = fma(offset.x, offset.x, offset.y * offset.y);
        const float cost = fma(growth, growth, squared);
        if (squared <= max_distance * max_distance && cost < lowest)
            lowest = cost, favourite = i;
    }
    return favourite;
}

/* Whether a candidate has no favourite yet, or has lost it to another. */
bool must_choose(global const Candidate *candidates, int index)
{
    const int favourite = candidates[index].favourite;
    return is_single(candidates + index) && favourite != NOBODY &&
           (favourite == index || !is_single(candidates + favourite));
}

TrackedBlob seen_as(TrackedBlob track, Blob blob)
{
    track.x = blob.x;
    track.y = blob.y;
    track.area = blob.area;
    track.angle = blob.angle;
    track.bounds = blob.bounds;
    track.elongation = blob.elongation;
    track.missing = 0;
    return track;
}

/* Where a track is a frame later if its blob is not seen. */
TrackedBlob coasted(TrackedBlob track)
{
    track.x += track.velocity.x;
    track.y += track.velocity.y;
    track.bounds.xy += track.velocity;
    track.age = add_sat(track.age, 1);
    track.missing = add_sat(track.missing, 1);
    return track;
}

TrackedBlob corrected(TrackedBlob expected, Blob blob, float smoothing)
{
    const float2 surprise = (float2)(blob.x - expected.x, blob.y - expected.y);
    const bool had_velocity = expected.age > expected.missing;
    expected.velocity += (had_velocity ? 1 - smoothing : 1) * surprise / expected.missing;
    return seen_as(expected, blob);
}

kernel void pair_up(const List before, const List blobs_in, global Candidate *candidates,
                    int most_blobs, float max_distance, float size_weight)
{
    local int last_pairing;
    const int own = get_local_id(0);
    const int tracks = *before.count;
    const int count = tracks + min(*blobs_in.count, most_blobs);
    for (int i = own; i < tracks; i += SCAN_GROUP) {
        const TrackedBlob track = coasted(before.items[i]);
        candidates[i] = candidate_of(i, (float2)(track.x, track.y), track.area, size_weight);
    }
    for (int i = tracks + own; i < count; i += SCAN_GROUP) {
        const Blob blob = blobs_in.items[i - tracks];
        candidates[i] = candidate_of(i, (float2)(blob.x, blob.y), blob.area, size_weight);
    }
    if (own == 0)
        last_pairing = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int turn = 0; last_pairing == turn; turn++) {
        for (int i = own; i < count; i += SCAN_GROUP)
            if (must_choose(candidates, i))
                candidates[i].favourite =
                    favourite_of(candidates[i], candidates, i < tracks ? tracks : 0,
                                 i < tracks ? count : tracks, max_distance);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int i = own; i < count; i += SCAN_GROUP) {
            const int favourite = candidates[i].favourite;
            if (is_single(candidates + i) && favourite != NOBODY &&
                candidates[favourite].favourite == i) {
                candidates[i].place = NAN;
                last_pairing = turn + 1;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}

/* The tracks that live on come first, and then the new ones, so the ids stay in order. */
kernel void update_tracks(const List before, const List blobs_in,
                          global const Candidate *candidates, int most_blobs, List tracks,
                          global const int *ids_before, global int *ids, List blobs_out,
                          int persistence, float smoothing, int min_age, bool list_missing)
{
    local int space[SCAN_SPACE];
    const int old = *before.count;
    const int count = old + min(*blobs_in.count, most_blobs);
    int alive = 0, born = 0, listed = 0;
    for (int first = 0; first < count; first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const int partner = i < count ? candidates[i].favourite : NOBODY;
        TrackedBlob track = {0};
        bool lives = false;
        if (i < old) {
            track = coasted(before.items[i]);
            if (partner >= old)
                track = corrected(track, blobs_in.items[partner - old], smoothing);
            lives = track.missing <= persistence;
        } else if (i < count && partner == NOBODY) {
            track = seen_as(track, blobs_in.items[i - old]);
            lives = isfinite(track.x) && isfinite(track.y);
        }
        const Scan place = group_scan(lives, space);
        lives &= alive + place.before < tracks.capacity;
        const Scan birth = group_scan(lives && i >= old, space);
        const bool shows = lives && track.age >= min_age && (list_missing || !track.missing);
        const Scan shown = group_scan(shows, space);
        if (i >= old)
            track.id = new_id(*ids_before, born + birth.before);
        if (lives)
            tracks.items[alive + place.before] = track;
        if (shows)
            blobs_out.items[listed + shown.before] = track;
        alive += place.total, born += birth.total, listed += shown.total;
    }
    if (get_local_id(0) == 0) {
        *ids = ids_after(*ids_before, born);
        *tracks.count = *tracks.found = min(alive, tracks.capacity);
        *blobs_out.count = listed;
        *blobs_out.found = listed + max(alive - tracks.capacity, 0) + *blobs_in.count + old - count;
    }
}

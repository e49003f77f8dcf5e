/* Tracks and blobs are paired one to one, the likeliest pair first. A track that is left over may
 * then share a paired blob, and a blob that is left over may be a piece of one: that blob is the
 * host, and they are its guests. Any other track is missing, and any other blob is new. */
#include "ids.cl"
#include "pieces.cl"
#include "record.cl"
#include "scan.cl"
#include "sharing.cl"

#define ENDED (-1) /* as a track's `missing` */

Scene scene_of(TrackedBlobList before, BLOBS_LIST blobs, int most_blobs,
               global const Outline *outlines, global const int *partners)
{
    const Scene scene = {outlines, partners, *before.count,
                         *before.count + min(*blobs.count, most_blobs)};
    return scene;
}

float best_cover(float4 box, BLOBS_LIST blobs, int count)
{
    float best = 0;
    for (int i = 0; i < count; i++)
        if (do_overlap(box, box_of_bounds(blobs.items[i].bounds)))
            best = fmax(best, share_inside(box, outline_of_blob(blobs.items[i]).box));
    return best;
}

kernel void predict(const List before, global const Body *bodies_before, const List blobs_in,
                    int most_blobs, int max_merged, global Outline *outlines, global int *partners,
                    global int *guests)
{
    const Scene scene = scene_of(before, blobs_in, most_blobs, outlines, partners);
    const int own = get_global_id(0);
    if (own >= scene.count)
        return;
    partners[own] = NOBODY;
    guests[own] = 0;
    if (own >= scene.tracks) {
        outlines[own] = outline_of_blob(blobs_in.items[own - scene.tracks]);
        return;
    }
    const TrackedBlob track = before.items[own];
    Outline outline = outline_of_body(advanced(bodies_before[own]));
    outline.course = (float2)(track.x, track.y) + track.velocity;
    if (max_merged && !track.missing && is_established(bodies_before[own].sightings))
        outline.covered = best_cover(outline.box, blobs_in, scene.count - scene.tracks);
    outlines[own] = outline;
}

/* The first choices are most of the work of pairing, so they get the whole device. */
kernel void choose(const List before, const List blobs_in, int most_blobs,
                   global const Outline *outlines, global const int *partners,
                   global int *favourites, float max_distance, float size_weight)
{
    const Scene scene = scene_of(before, blobs_in, most_blobs, outlines, partners);
    const int own = get_global_id(0);
    if (own < scene.count)
        favourites[own] = favourite_of(scene, own, max_distance, size_weight);
}

/* One work-group. Two that are each other's favourite would be paired anyway if the likeliest pair
 * went first, so each round takes all such pairs, and those who lose theirs choose again. */
kernel void pair_up(const List before, const List blobs_in, int most_blobs,
                    global const Outline *outlines, global int *partners, global int *favourites,
                    float max_distance, float size_weight)
{
    local int last_pairing;
    const Scene scene = scene_of(before, blobs_in, most_blobs, outlines, partners);
    const int own = get_local_id(0);
    if (own == 0)
        last_pairing = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int turn = 0; last_pairing == turn; turn++) {
        for (int i = own; i < scene.count; i += SCAN_GROUP)
            if (partners[i] == NOBODY && favourites[i] != NOBODY &&
                partners[favourites[i]] != NOBODY)
                favourites[i] = favourite_of(scene, i, max_distance, size_weight);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        for (int i = own; i < scene.count; i += SCAN_GROUP) {
            if (partners[i] == NOBODY && favourites[i] != NOBODY &&
                favourites[favourites[i]] == i) {
                partners[i] = favourites[i];
                atomic_xchg(&last_pairing, turn + 1);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}

/* A paired blob is its own host, and its partner's. */
kernel void find_hosts(const List before, global const Body *bodies_before, const List blobs_in,
                       int most_blobs, global const Outline *outlines, global const int *partners,
                       global int *hosts, global int *guests, int max_merged, bool join_pieces)
{
    const Scene scene = scene_of(before, blobs_in, most_blobs, outlines, partners);
    const int own = get_global_id(0);
    if (own >= scene.count)
        return;
    if (partners[own] != NOBODY) {
        hosts[own] = max(own, partners[own]);
        return;
    }
    int host = NOBODY;
    if (own < scene.tracks && max_merged)
        host = host_of_track(scene, own, before.items[own].missing);
    else if (own >= scene.tracks && join_pieces)
        host = host_of_blob(scene, own, bodies_before);
    hosts[own] = host;
    if (host != NOBODY)
        atomic_inc(guests + host);
}

kernel void follow(const List before, global const Body *bodies_before, const List blobs_in,
                   int most_blobs, global const Outline *outlines, global const int *partners,
                   global const int *hosts, global const int *guests, List followed,
                   global Body *followed_bodies, float smoothing, int persistence, int max_merged)
{
    const Scene scene = scene_of(before, blobs_in, most_blobs, outlines, partners);
    const int own = get_global_id(0);
    if (own >= scene.tracks)
        return;
    TrackedBlob track = coasted(before.items[own]);
    Body body = advanced(bodies_before[own]);
    const int host = hosts[own];
    bool ends = track.missing > persistence;
    if (host != NOBODY) {
        const Whole whole = whole_of(scene, hosts, host, guests[host]);
        const Company company = company_of(scene, bodies_before, hosts, own, guests[host]);
        const Outline blob = whole.outline;
        body.strain = whole.looks_like_two ? add_sat(body.strain, 1) : 0;
        if (!is_established(body.sightings) && (company.others || partners[own] == NOBODY)) {
            ends = true;
        } else if (company.others) {
            body = seen_in_company(body, company, blob);
            track = seen_inside(track, body, blob);
            ends = company.seniors && (body.doubt > persistence || body.merged > max_merged);
        } else {
            if (is_established(body.sightings) || !has_kin(scene, hosts, host))
                body.sightings = add_sat(body.sightings, 1);
            body = seen_alone(body, blob, whole.is_in_pieces);
            track = with_new_velocity(track, blob.place, smoothing);
            track = whole.is_in_pieces ? seen_at(track, blob)
                                       : seen_as(track, blobs_in.items[host - scene.tracks]);
            ends = false;
        }
    }
    if (ends || !is_finite(body.place + body.velocity + body.place_variance))
        track.missing = ENDED;
    followed.items[own] = track;
    followed_bodies[own] = body;
}

/* One work-group. The tracks that live on come first, and then the new ones, so the ids stay in
 * order. */
kernel void list_tracks(const List before, const List blobs_in, int most_blobs,
                        global const Outline *outlines, global const int *hosts,
                        const List followed, global const Body *followed_bodies, List tracks,
                        global Body *bodies, global const int *ids_before, global int *ids,
                        List blobs_out, float max_distance, int min_age, bool list_missing)
{
    local int space[SCAN_SPACE];
    const int old = *before.count;
    const int count = old + min(*blobs_in.count, most_blobs);
    int alive = 0, born = 0, listed = 0;
    for (int first = 0; first < count; first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        TrackedBlob track = {0};
        bool lives = false;
        if (i < old) {
            track = followed.items[i];
            lives = track.missing != ENDED;
        } else if (i < count && hosts[i] == NOBODY) {
            track = seen_as(track, blobs_in.items[i - old]);
            lives = is_finite(outlines[i].place);
        }
        const Scan place = group_scan(lives, space);
        lives &= alive + place.before < tracks.capacity;
        const Scan birth = group_scan(lives && i >= old, space);
        const bool shows = lives && track.age >= min_age && (list_missing || !track.missing);
        const Scan shown = group_scan(shows, space);
        if (i >= old)
            track.id = new_id(*ids_before, born + birth.before);
        if (lives) {
            tracks.items[alive + place.before] = track;
            bodies[alive + place.before] =
                i < old ? followed_bodies[i] : new_body(outlines[i], max_distance);
        }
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

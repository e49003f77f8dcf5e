/* One body in several blobs. */
#include "body.cl"
#include "pairing.cl"

/* What a piece must keep to, as shares. */
#define PIECE_INSIDE 0.35f /* of its box, in the track's */
#define PIECE_SPREAD 1.4f  /* of the track's sides, for it and the track's partner together */
#define PIECE_AREA 1.45f   /* of the track's area, likewise */
#define PIECE_GAP 1.2f     /* of the longest side of either, for the gap between them */

/* Pieces that look like two whole things are that, after this many frames. */
#define MOST_STRAIN 3
#define WHOLE_HEIGHT 0.65f /* of the track's, which both span */
#define WHOLE_AREA 0.9f    /* of the track's, for the two together */
#define PARTED_SPREAD 1.1f /* of its sides, likewise */
#define PARTED_AREA 0.35f  /* of its area, for each */

/* Blobs that may be parts of one thing, though each has a track. */
#define KIN_GAP 0.8f    /* of the larger side on that axis */
#define KIN_STACK 0.55f /* of the narrower one's width, above or below the other */
#define KIN_AREA 0.3f   /* of the other's area */

/* Nothing is hidden between them, and they stand side by side or have drawn apart. */
bool look_like_two(Outline track, Outline one, Outline other)
{
    const float2 sides = sides_of(track.box), spread = sides_of(box_around(one.box, other.box));
    const bool are_abreast = overlap_of(one.box, other.box).y > WHOLE_HEIGHT * sides.y;
    const bool have_parted = !all(spread <= PARTED_SPREAD * sides) &&
                             fmin(one.area, other.area) > PARTED_AREA * track.area;
    return one.area + other.area > WHOLE_AREA * track.area && (are_abreast || have_parted);
}

/* Whether a track's partner and a further blob can both be parts of it. */
bool is_piece(Outline track, Outline partner, Outline blob, int strain)
{
    const float2 room = fmax(sides_of(track.box), sides_of(partner.box));
    const float2 longest = fmax(sides_of(partner.box), sides_of(blob.box));
    return all(sides_of(box_around(partner.box, blob.box)) <= PIECE_SPREAD * room) &&
           all(-overlap_of(partner.box, blob.box) <= PIECE_GAP * fmax(longest.x, longest.y)) &&
           partner.area + blob.area <= PIECE_AREA * fmax(track.area, partner.area) &&
           (strain < MOST_STRAIN || !look_like_two(track, partner, blob));
}

/* The paired blob that an unpaired one is a piece of, or NOBODY. */
int host_of_blob(Scene scene, int own, global const Body *bodies)
{
    const Outline blob = scene.outlines[own];
    int track = NOBODY;
    float most = PIECE_INSIDE;
    for (int i = 0; i < scene.tracks; i++) {
        const float covered = share_inside(blob.box, scene.outlines[i].box);
        if (covered > most && scene.partners[i] != NOBODY)
            most = covered, track = i;
    }
    if (track == NOBODY)
        return NOBODY;
    const int host = scene.partners[track];
    return is_piece(scene.outlines[track], scene.outlines[host], blob, bodies[track].strain)
               ? host
               : NOBODY;
}

/* A paired blob together with its pieces. */
typedef struct {
    Outline outline;
    bool is_in_pieces, looks_like_two;
} Whole;

Whole whole_of(Scene scene, global const int *hosts, int host, bool has_guests)
{
    Whole whole = {scene.outlines[host], false, false};
    for (int i = scene.tracks; has_guests && i < scene.count; i++) {
        if (hosts[i] != host || i == host)
            continue;
        whole.outline = joined(whole.outline, scene.outlines[i]);
        whole.is_in_pieces = true;
        whole.looks_like_two |= look_like_two(scene.outlines[scene.partners[host]],
                                              scene.outlines[host], scene.outlines[i]);
    }
    return whole;
}

/* Whether a blob could be a piece of another: close, and above, below or far smaller. */
bool has_kin(Scene scene, global const int *hosts, int host)
{
    const Outline blob = scene.outlines[host];
    for (int i = scene.tracks; i < scene.count; i++) {
        const Outline other = scene.outlines[i];
        const float2 overlap = overlap_of(blob.box, other.box);
        const float2 sides = sides_of(blob.box), other_sides = sides_of(other.box);
        if (all(-overlap < KIN_GAP * fmax(sides, other_sides)) && hosts[i] != host &&
            (overlap.x > KIN_STACK * fmin(sides.x, other_sides.x) ||
             blob.area < KIN_AREA * other.area))
            return true;
    }
    return false;
}

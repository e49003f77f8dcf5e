/* Which track goes with which blob, one to one. */
#ifndef NODES_BLOB_TRACKER_PAIRING_CL
#define NODES_BLOB_TRACKER_PAIRING_CL

#include "outline.cl"

#define NOBODY (-1)

#define INSIDE 0.7f   /* the share of a box that makes it lie in another */
#define LEAVING 0.55f /* the most cover that a track gives up for a blob of its own */

/* Weights in the cost of a pair. */
#define SIZE_COST 2.0f
#define SIZE_NOISE 0.27f   /* the usual change of size, as a share */
#define SIDE_COST 0.25f    /* for the sides of the boxes, beside the roots of the areas */
#define VARIANCE_COST 0.4f /* so that a track that is long missing does not rob a sure one */
#define LEAVING_COST 2.0f

/* This frame's tracks and blobs in one row, the tracks first. Partners are indices in that row. */
typedef struct {
    global const Outline *outlines;
    global const int *partners;
    int tracks, count;
} Scene;

/* How unlikely it is that a track became a blob; INFINITY if it cannot have. The logarithms are
 * those of Student's distribution, whose long tails allow for blobs that are merged or cut. */
float cost_of(Outline track, Outline blob, float max_distance, float size_weight)
{
    const float squared_distance = squared_length(blob.place - track.place);
    const bool is_near =
        fmin(squared_distance, squared_length(blob.place - track.course)) <= squared(max_distance);
    if (!is_near && !do_overlap(track.box, blob.box))
        return INFINITY;
    const float covered = share_inside(track.box, blob.box);
    if (!is_near && covered < INSIDE && share_inside(blob.box, track.box) < INSIDE)
        return INFINITY;
    const float given_up = fmax(track.covered - covered, 0.0f);
    if (track.covered >= INSIDE && given_up > LEAVING)
        return INFINITY;
    const float growth = squared(sqrt(blob.area) - sqrt(track.area)) +
                         SIDE_COST * squared_length(sides_of(blob.box) - sides_of(track.box));
    return log1p(squared_distance / track.variance) + VARIANCE_COST * log(track.variance) +
           SIZE_COST * log1p(squared(size_weight / SIZE_NOISE) * growth / (track.area + 1)) +
           LEAVING_COST * given_up;
}

/* The best partner for `own` among those that have none. Of equals, the earliest. */
int favourite_of(Scene scene, int own, float max_distance, float size_weight)
{
    const bool is_track = own < scene.tracks;
    int favourite = NOBODY;
    float lowest = INFINITY;
    for (int i = is_track ? scene.tracks : 0; i < (is_track ? scene.count : scene.tracks); i++) {
        if (scene.partners[i] != NOBODY)
            continue;
        const float cost = cost_of(scene.outlines[min(own, i)], scene.outlines[max(own, i)],
                                   max_distance, size_weight);
        if (cost < lowest)
            lowest = cost, favourite = i;
    }
    return favourite;
}

#endif

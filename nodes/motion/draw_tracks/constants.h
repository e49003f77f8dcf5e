/* What the plan and the kernels must agree on. */
#ifndef NODES_DRAW_TRACKS_CONSTANTS_H
#define NODES_DRAW_TRACKS_CONSTANTS_H

#define TRAIL_GROUP 64

/* Each trail has room for `length` places, the newest first. An unused one has a count of 0. */
typedef struct {
    int id, count;
} Trail;

#endif

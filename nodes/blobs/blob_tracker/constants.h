/* What the plan and the kernels must agree on. */
#ifndef NODES_BLOB_TRACKER_CONSTANTS_H
#define NODES_BLOB_TRACKER_CONSTANTS_H

/* A track or a blob; the tracks come first. */
typedef struct {
    float2 place; /* NaN once it is paired */
    float size;
    int favourite; /* in the end its partner, or NOBODY */
} Candidate;

#endif

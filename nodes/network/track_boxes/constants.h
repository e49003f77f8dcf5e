/* What node.c and kernel.cl must agree on. */
#ifndef NODES_TRACK_BOXES_CONSTANTS_H
#define NODES_TRACK_BOXES_CONSTANTS_H

typedef struct {
    float4 bounds; /* as last seen */
    float2 velocity;
    int id;
    int class;
    int age;     /* how often it was found again */
    int missing; /* frames since it was last seen */
} Track;

typedef struct {
    int tracks;
    int ids; /* that have been given */
} Tally;

/* A track or a box, while they are paired. */
typedef struct {
    float4 bounds; /* of a track, where it is expected */
    int class;
    int is_strong; /* a track that was seen in the frame before, or a box with a high score */
    int favourite; /* on the other side */
    int partner;
} Entrant;

#endif

/* What the plan and the kernels must agree on. */
#ifndef NODES_ZONES_CONSTANTS_H
#define NODES_ZONES_CONSTANTS_H

/* In any further zones at once, a record is counted but has no margin and no events. */
#define MOST_STAYS 8

typedef struct {
    float2 least, greatest; /* of its corners; NaN if one of them is not finite */
    int zone;
    int first, end; /* its edges */
} Outline;

/* A record's time in one zone. It is in fixed point, so that weeks of frames add up exactly. */
typedef struct {
    uint seconds, fraction;
    int zone;
} Stay;

typedef struct {
    float2 place; /* where it was last seen */
    int count;
    Stay stays[MOST_STAYS];
} Visitor;

#endif

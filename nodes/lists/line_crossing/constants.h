/* What the plan and the kernel must agree on. */
#ifndef NODES_LINE_CROSSING_CONSTANTS_H
#define NODES_LINE_CROSSING_CONSTANTS_H

/* A side is 1 where forward crossings end, -1 where they start, and 0 until it is known. */
typedef struct {
    float2 place;     /* where it was last seen */
    int side;         /* that it was last on */
    int settled_side; /* that it was last on by more than the margin, or began on */
    int went_through; /* whether its last change of side was between the line's ends */
} Walker;

#endif

/* What the plan and the kernel must agree on. */
#ifndef NODES_SMOOTH_LIST_CONSTANTS_H
#define NODES_SMOOTH_LIST_CONSTANTS_H

/* Each number has a filter of its own: x, y, z, one spare, and the bounds. */
typedef struct {
    float8 value, speed;
    float absence; /* seconds for which its id has been missing */
} Filter;

#endif

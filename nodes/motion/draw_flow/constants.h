/* What the plan and the kernels must agree on. */
#ifndef NODES_DRAW_FLOW_CONSTANTS_H
#define NODES_DRAW_FLOW_CONSTANTS_H

/* A shaft and two barbs. */
#define STROKES_IN_ARROW 3

#endif

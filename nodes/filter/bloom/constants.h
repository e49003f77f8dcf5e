/* What the plan and the kernels must agree on. */
#ifndef NODES_BLOOM_CONSTANTS_H
#define NODES_BLOOM_CONSTANTS_H

/* The glow has one pixel for each square of this side, which is the width of a Quad. */
#define GLOW_CELL 4

#endif

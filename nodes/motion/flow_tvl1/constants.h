/* What the plan and the kernels must agree on. */
#ifndef NODES_FLOW_TVL1_CONSTANTS_H
#define NODES_FLOW_TVL1_CONSTANTS_H

/* In relax.cl, a work-item has a block of pixels, and a group a tile of blocks. */
#define GROUP_WIDTH 32
#define GROUP_HEIGHT 8
#define BLOCK_WIDTH 2
#define BLOCK_HEIGHT 4
#define MARGIN 4

/* What a group writes: its tile without the margin. */
#define INNER_WIDTH (GROUP_WIDTH * BLOCK_WIDTH - 2 * MARGIN)
#define INNER_HEIGHT (GROUP_HEIGHT * BLOCK_HEIGHT - 2 * MARGIN)

/* The work-items of sense_exposure, in a square. */
#define SENSING_SIDE 16

#endif

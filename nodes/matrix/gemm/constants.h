/* What the plan and the kernels must agree on. */
#ifndef NODES_GEMM_CONSTANTS_H
#define NODES_GEMM_CONSTANTS_H

/* A work-group is TILE x TILE_ROWS, and moves a square of TILE x TILE. */
#define TILE 32
#define TILE_ROWS 8

#endif

/* What the plan and the kernel must agree on. */
#ifndef NODES_TILE_CONSTANTS_H
#define NODES_TILE_CONSTANTS_H

/* A work-item makes this many pixels of a column, which mostly share a cell. */
#define TILE_RUN 8

#endif

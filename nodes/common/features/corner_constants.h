/* What corners.h and corners.cl must agree on. */
#ifndef NODES_FEATURES_CORNER_CONSTANTS_H
#define NODES_FEATURES_CORNER_CONSTANTS_H

#define CORNER_GROUP 256
#define CORNER_TILE_WIDTH 32
#define CORNER_TILE_HEIGHT 32

/* `next` is the earlier point in the same cell of the grid, or -1. */
typedef struct {
    float x, y;
    int next;
} TakenPoint;

#endif

/* What draw.h and draw.cl must agree on. */
#ifndef NODES_DRAW_CONSTANTS_H
#define NODES_DRAW_CONSTANTS_H

/* Each work-item has four pixels of a tile, and one word of 32 strokes to sift. */
#define DRAW_TILE 32
#define DRAW_GROUP (DRAW_TILE / 4 * DRAW_TILE)

#endif

/* What planning needs to know of segment_test.cl. */
#ifndef NODES_SEGMENT_TEST_H
#define NODES_SEGMENT_TEST_H

#include "top_k.h"

enum { TILE_GROUP = 256, TILE_WIDTH = 64, TILE_HEIGHT = 32 };

/* No two corners that survive suppression touch. */
static inline int32_t most_suppressed_corners(ph_shape image)
{
    return ph_pieces(image.width, 2) * ph_pieces(image.height, 2);
}

#endif

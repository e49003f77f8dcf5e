/* What planning needs to know of segment_test.cl. */
#ifndef NODES_SEGMENT_TEST_H
#define NODES_SEGMENT_TEST_H

#include "features/segment_test_constants.h"
#include "top_k.h"

/* No two corners that survive suppression touch. */
static inline int32_t most_suppressed_corners(ph_shape image)
{
    return ph_pieces(image.width, 2) * ph_pieces(image.height, 2);
}

#endif

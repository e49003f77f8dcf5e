/* What segment_test.h and segment_test.cl must agree on. */
#ifndef NODES_FEATURES_SEGMENT_TEST_CONSTANTS_H
#define NODES_FEATURES_SEGMENT_TEST_CONSTANTS_H

#define TILE_GROUP 256
#define TILE_WIDTH 64
#define TILE_HEIGHT 32

#endif

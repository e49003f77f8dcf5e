/* What the plan and the kernels must agree on. */
#ifndef NODES_ORB_CONSTANTS_H
#define NODES_ORB_CONSTANTS_H

/* The work-items that describe one corner. */
#define DESCRIBE_GROUP 64

/* From a corner to the farthest point that is compared, in pixels. */
#define PATTERN_REACH 17

/* Of the pyramid. */
typedef struct {
    int width, height;
    int pitch, offset; /* bytes */
    int first_tile;    /* of the tiles of all levels, counted through */
    float scale;
    float share; /* of the keypoints */
} Level;

#endif

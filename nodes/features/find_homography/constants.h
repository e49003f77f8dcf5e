/* What the plan and the kernels must agree on. */
#ifndef NODES_FIND_HOMOGRAPHY_CONSTANTS_H
#define NODES_FIND_HOMOGRAPHY_CONSTANTS_H

#define SCORE_GROUP 256
#define SCORE_LANES 16 /* work-items that share a sample */
#define PARTS 32       /* of the samples; the best of each is refitted */
#define REFIT_GROUP 128

/* A query position, then a train position. */
typedef float4 Pair;

/* Floats suffice because it works on points that are centred and scaled, as in Hartley, "In defense
 * of the eight-point algorithm", 1997. Its own sample sets that frame, which no outlier can spoil.
 */
typedef struct {
    float8 entries; /* by rows; the ninth is 1. NaN if there is no model */
    Pair centre, scale;
    /* The grains of the train image in a unit square of the frame; negative for a mirror image. */
    float grains;
} Model;

#endif

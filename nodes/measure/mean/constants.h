/* What the plan and the kernels must agree on. */
#ifndef NODES_MEAN_CONSTANTS_H
#define NODES_MEAN_CONSTANTS_H

typedef struct {
    float4 mean, squares;
    float2 weights; /* of the colours, and of alpha */
} Moments;

#endif

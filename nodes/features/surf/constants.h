/* What the plan and the kernels must agree on. */
#ifndef NODES_SURF_CONSTANTS_H
#define NODES_SURF_CONSTANTS_H

/* A work-item tries one direction, and then sums one or two of the numbers. */
#define DESCRIBE_GROUP 64

/* An octave has `layers` + 2 planes of responses, a sample every 2^octave pixels. */
typedef struct {
    int width, height;
    int offset; /* of its first response */
} Octave;

#endif

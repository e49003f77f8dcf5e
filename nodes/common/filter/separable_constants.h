/* What the plans of separable.h and their kernels agree on. */
#ifndef NODES_SEPARABLE_CONSTANTS_H
#define NODES_SEPARABLE_CONSTANTS_H

/* Each work-item makes several results, which share their loads. */
enum {
    ROW_GROUP = 128,
    ROW_MADE = 120,    /* quads a group; its other work-items load a short margin meanwhile */
    COLUMN_GROUP = 16, /* each way in box.cl, and the most rows of work-items elsewhere */
    COLUMN_RUN = 8,
    SHORT_RADIUS = 3, /* the largest whose window is shorter than that run */
};

enum reduction { REDUCE_MEAN, REDUCE_MINIMUM, REDUCE_MAXIMUM };

#endif

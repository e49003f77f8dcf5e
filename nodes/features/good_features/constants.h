/* What the plan and the kernels must agree on. */
#ifndef NODES_GOOD_FEATURES_CONSTANTS_H
#define NODES_GOOD_FEATURES_CONSTANTS_H

/* The work-items that refine one corner. */
#define REFINE_GROUP 128

#endif

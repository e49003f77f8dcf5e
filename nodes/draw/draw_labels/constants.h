/* What the plan and the kernels must agree on. */
#ifndef NODES_DRAW_LABELS_CONSTANTS_H
#define NODES_DRAW_LABELS_CONSTANTS_H

#include "text/constants.h"

/* What a record's label says. A stroke of the same index says where. */
typedef struct {
    int name; /* its piece, or 0 for the number */
    Spelling number;
} Label;

#endif

/* What planning needs to know of kernels/scan.cl. */
#ifndef NODES_SCAN_H
#define NODES_SCAN_H

#include "scan_constants.h"

#include <pinhole/node.h>

/* Declares "totals", for two launches of `items` work-items in a row. */
static inline ph_resource *plan_scan_totals(ph_node *node, int32_t items)
{
    return ph_scratch(node, "totals", ph_array(ph_pieces(items, SCAN_GROUP), sizeof(int32_t)));
}

#endif

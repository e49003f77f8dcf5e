/* Plans lists/roster.cl, for a node with the inputs "list" and "max_count". */
#ifndef NODES_LISTS_ROSTER_H
#define NODES_LISTS_ROSTER_H

#include "scan_constants.h"

#include <pinhole/node.h>

/* Declares the roster, and the node's own state of `bytes` for each of its entries, as `name` and
 * `name_before`. No size depends on the list's capacity: a port that grew would clear the state. */
static inline void plan_roster(ph_node *node, const char *name, const char *name_before,
                               size_t bytes)
{
    const int32_t max_count = ph_int(node, "max_count");
    const int32_t room = 2 * max_count; /* as many again may be missing */
    ph_previous(node, "ids_before", ph_state(node, "ids", ph_list("followed_id", room)));
    ph_previous(node, name_before, ph_state(node, name, ph_array(room, bytes)));
    ph_scratch(node, "table", ph_array(4 * max_count, sizeof(int32_t)));
    ph_scratch(node, "later", ph_array(room, sizeof(int32_t)));
}

static inline void launch_one_group(ph_node *node, const char *kernel)
{
    ph_launch(node, &(ph_kernel_pass){.kernel = kernel, .grid = {SCAN_GROUP}});
}

#endif

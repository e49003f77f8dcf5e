#include "opencl_types.h"

#include "constants.h"
#include "lists/roster.h"

static void plan(ph_node *node)
{
    plan_roster(node, "walkers", "walkers_before", sizeof(Walker));
    ph_previous(node, "totals_before", ph_state(node, "totals", ph_array(1, sizeof(int2))));
    launch_one_group(node, "count_crossings");
}

PH_MODULE(.plan = plan)

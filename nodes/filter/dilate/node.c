#include "filter/morphology.h"

static void plan(ph_node *node)
{
    plan_extreme(node, ph_pin(node, "input"), ph_pin(node, "output"), REDUCE_MAXIMUM);
}

PH_MODULE(.plan = plan)

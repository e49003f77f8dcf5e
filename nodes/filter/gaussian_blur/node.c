#include "../separable.h"

static void plan(ph_node *node)
{
    plan_weighted_sum(node, ph_pin(node, "sigma"));
}

PH_MODULE(.plan = plan)

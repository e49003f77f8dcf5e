#include "../separable.h"

static void plan(ph_node *node)
{
    plan_weighted_sum(node, ph_constant_float(node, 0));
}

PH_MODULE(.plan = plan)

#include "filter/separable.h"

static void plan(ph_node *node)
{
    plan_weighted(node, input_to(node, ph_pin(node, "output")), ph_pin(node, "sigma"));
}

PH_MODULE(.plan = plan)

#include "filter/separable.h"

static void plan(ph_node *node)
{
    plan_box(node, input_to(node, ph_pin(node, "output")), REDUCE_MEAN);
}

PH_MODULE(.plan = plan)

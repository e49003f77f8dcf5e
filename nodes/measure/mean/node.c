#include "measure/survey.h"

static void plan(ph_node *node)
{
    enum { MOMENTS_BYTES = 48 };
    plan_reduction(node, "measure_moments", MOMENTS_BYTES, "join_moments");
}

PH_MODULE(.plan = plan)

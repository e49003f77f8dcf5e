#include "opencl_types.h"

#include "constants.h"
#include "measure/survey.h"

static void plan(ph_node *node)
{
    plan_reduction(node, "measure_moments", sizeof(Moments), "join_moments");
}

PH_MODULE(.plan = plan)

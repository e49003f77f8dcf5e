#include "measure/survey.h"

static void plan(ph_node *node)
{
    plan_reduction(node, "find_extremes", 2 * sizeof(uint64_t), "join_extremes");
}

PH_MODULE(.plan = plan)

#include "measure/survey.h"

static void plan(ph_node *node)
{
    plan_reduction(node, "count_pixels", 2 * sizeof(int32_t), "join_counts");
}

PH_MODULE(.plan = plan)

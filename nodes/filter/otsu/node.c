#include "measure/survey.h"

static void plan(ph_node *node)
{
    plan_level_counts(node);
    ph_launch(node, &(ph_kernel_pass){.kernel = "choose_threshold", .grid = {LEVELS}});
}

PH_MODULE(.plan = plan)

#include "measure/survey.h"

static void plan(ph_node *node)
{
    plan_level_counts(node);
    plan_survey(node, "equalize");
}

PH_MODULE(.plan = plan)

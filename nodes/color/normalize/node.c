#include "measure/survey.h"
#include "plan.h"

static void plan(ph_node *node)
{
    ph_scratch(node, "mapping", ph_array(4, sizeof(float)));
    plan_reduction(node, "measure_norms", 4 * sizeof(float), "choose_mapping");
    launch_quads(node, (ph_kernel_pass){.kernel = "apply_mapping"});
}

PH_MODULE(.plan = plan)

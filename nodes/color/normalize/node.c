#include "../../measure/survey.h"

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    ph_scratch(node, "mapping", ph_array(4, sizeof(float)));
    plan_reduction(node, "measure_norms", 4 * sizeof(float), "choose_mapping");
    ph_launch(node, &(ph_kernel_pass){.kernel = "apply_mapping",
                                      .grid = {ph_pieces(size.width, 4), size.height}});
}

PH_MODULE(.plan = plan)

#include "plan.h"

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    ph_previous(node, "before", ph_state(node, "now", shape));
    launch_quads(node, (ph_kernel_pass){.kernel = "subtract_previous"});
}

PH_MODULE(.plan = plan)

#include "plan.h"

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    ph_state(node, "held", shape);
    launch_quads(node, (ph_kernel_pass){.kernel = "sample_or_hold"});
}

PH_MODULE(.plan = plan)

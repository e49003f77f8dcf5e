#include "format.h"
#include "plan.h"

static void plan(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "input");
    shape.format = float_format_of(shape.format);
    ph_previous(node, "before", ph_state(node, "trail", shape));
    launch_quads(node, (ph_kernel_pass){.kernel = "fade"});
}

PH_MODULE(.plan = plan)

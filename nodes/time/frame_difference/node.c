#include <pinhole/node.h>

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    ph_previous(node, "before", ph_state(node, "now", shape));
    ph_launch(node, &(ph_kernel_pass){.kernel = "subtract_previous",
                                      .grid = {ph_pieces(shape.width, 4), shape.height}});
}

PH_MODULE(.plan = plan)

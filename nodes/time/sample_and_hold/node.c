#include <pinhole/node.h>

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    ph_state(node, "held", shape);
    ph_launch(node, &(ph_kernel_pass){.kernel = "sample_or_hold",
                                      .grid = {ph_pieces(shape.width, 4), shape.height}});
}

PH_MODULE(.plan = plan)

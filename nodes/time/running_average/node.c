#include "../../format.h"

static void plan(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "input");
    shape.format = float_format_of(shape.format);
    ph_previous(node, "before", ph_state(node, "average", shape));
    ph_launch(node, &(ph_kernel_pass){.kernel = "blend_in",
                                      .grid = {ph_pieces(shape.width, 4), shape.height}});
}

PH_MODULE(.plan = plan)

#include "../mask.h"

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    plan_numbering(node, plan_regions(node), "choose_all", ph_pin(node, "count"));
    ph_launch(node, &(ph_kernel_pass){.kernel = "paint_labels",
                                      .grid = {ph_pieces(size.width, 4), size.height}});
}

PH_MODULE(.plan = plan)

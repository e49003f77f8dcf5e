#include "draw/draw.h"

static void plan(ph_node *node)
{
    const int32_t capacity = ph_shape_of(node, "points").height;
    plan_listing(node, (ph_kernel_pass){.kernel = "list_edges"}, capacity);
    plan_tiles(node, (ph_kernel_pass){.kernel = "draw_edges"}, capacity,
               ph_shape_of(node, "input"));
}

PH_MODULE(.plan = plan)

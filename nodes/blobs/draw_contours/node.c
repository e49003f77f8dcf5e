#include "draw/draw.h"

static void plan(ph_node *node)
{
    plan_drawing(node, "list_lines", ph_shape_of(node, "points").height);
}

PH_MODULE(.plan = plan)

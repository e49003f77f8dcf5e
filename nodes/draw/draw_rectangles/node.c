#include "draw/draw.h"

static void plan(ph_node *node)
{
    plan_drawing(node, "list_rectangles", ph_shape_of(node, "rectangles").height);
}

PH_MODULE(.plan = plan)

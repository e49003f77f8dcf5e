#include "draw/draw.h"

static void plan(ph_node *node)
{
    plan_drawing(node, "list_circles", ph_shape_of(node, "circles").height);
}

PH_MODULE(.plan = plan)

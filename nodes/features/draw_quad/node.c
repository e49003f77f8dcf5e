#include "draw/draw.h"

static void plan(ph_node *node)
{
    plan_drawing(node, "mark_sides", 4);
}

PH_MODULE(.plan = plan)

#include "draw/draw.h"

static void plan(ph_node *node)
{
    plan_drawing(node, "mark_keypoints", 2 * ph_shape_of(node, "keypoints").height);
}

PH_MODULE(.plan = plan)

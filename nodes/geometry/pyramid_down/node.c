#include "geometry/pyramid.h"

static void infer(ph_node *node)
{
    ph_set_shape(node, "output", pyramid_coarser(ph_shape_of(node, "input")));
}

static void plan(ph_node *node)
{
    plan_pyramid_down(node, ph_pin(node, "input"), ph_pin(node, "output"),
                      ph_shape_of(node, "output"));
}

PH_MODULE(.infer = infer, .plan = plan)

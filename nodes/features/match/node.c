#include "features/search.h"

static void infer(ph_node *node)
{
    ph_set_shape(node, "matches", ph_list("match", ph_shape_of(node, "query").height));
}

static void plan(ph_node *node)
{
    plan_nearest(node, 1, ph_int(node, "cross_check"));
}

PH_MODULE(.infer = infer, .plan = plan)

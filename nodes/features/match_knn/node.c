#include "features/search.h"

static void infer(ph_node *node)
{
    const int64_t room = (int64_t)ph_shape_of(node, "query").height * ph_int(node, "k");
    ph_set_shape(node, "matches", ph_list("match", room < INT32_MAX ? (int32_t)room : INT32_MAX));
}

static void plan(ph_node *node)
{
    plan_nearest(node, ph_int(node, "k"), 0);
}

PH_MODULE(.infer = infer, .plan = plan)

#include "opencl_types.h"

#include "constants.h"
#include "lists/roster.h"

static void plan(ph_node *node)
{
    const int32_t max_zones = ph_int(node, "max_zones");
    ph_scratch(node, "starts", ph_array(max_zones + 1, sizeof(int32_t)));
    ph_scratch(node, "edges", ph_array(ph_shape_of(node, "polygons").height, sizeof(float4)));
    ph_scratch(node, "outlines", ph_array(max_zones, sizeof(Outline)));
    ph_scratch(node, "outline_counts", ph_array(1, sizeof(int2)));
    launch_one_group(node, "outline_zones");

    /* The outlines are made again only when the polygons change. */
    ph_next_stage(node);
    plan_roster(node, "visitors", "visitors_before", sizeof(Visitor));
    ph_previous(node, "total_before", ph_state(node, "total", ph_array(1, sizeof(int32_t))));
    launch_one_group(node, "visit_zones");
}

PH_MODULE(.plan = plan)

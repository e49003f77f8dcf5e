#include "features/corners.h"
#include "motion/lucas_kanade.h"
#include "plan.h"

/* Each frame's pyramid is built once, and is the next frame's earlier one. */
static void plan_pyramids(ph_node *node, ph_resource **earlier, ph_resource **later)
{
    ph_shape size = ph_shape_of(node, "input");
    for (int level = 0; level <= ph_int(node, "levels"); level++) {
        later[level] = ph_state(node, "pyramid", size);
        earlier[level] = ph_previous(node, "last_pyramid", later[level]);
        if (level == 0)
            launch_quads(node, (ph_kernel_pass){.kernel = "keep_frame"});
        else
            plan_pyramid_down(node, later[level - 1], later[level], size);
        size = pyramid_coarser(size);
    }
}

static void plan(ph_node *node)
{
    ph_resource *earlier[MAX_IMAGES] = {0};
    ph_resource *later[MAX_IMAGES] = {0};
    plan_pyramids(node, earlier, later);

    const int32_t count = ph_int(node, "max_count");
    const ph_shape tracked = ph_list("tracked_point", count);
    ph_resource *before = ph_previous(node, "before", ph_state(node, "kept", tracked));
    ph_previous(node, "ids_before", ph_state(node, "ids_given", ph_array(1, sizeof(int32_t))));
    ph_resource *forward = ph_scratch(node, "forward", ph_list("flow_point", count));
    ph_resource *backward = ph_scratch(node, "backward", ph_list("flow_point", count));
    plan_lucas_kanade(node, &(struct point_search){earlier, later, before, before, forward, count});
    plan_lucas_kanade(node,
                      &(struct point_search){later, earlier, forward, forward, backward, count});

    ph_resource *survivors = ph_scratch(node, "survivors", tracked);
    ph_launch(node, &(ph_kernel_pass){.kernel = "drop_lost", .grid = {SCAN_GROUP}});
    plan_corners(node, &(struct corner_search){
                           .size = ph_shape_of(node, "input"),
                           .input = later[0],
                           .mask = ph_pin(node, "mask"),
                           .quality = ph_pin(node, "quality"),
                           .min_distance = ph_pin(node, "min_distance"),
                           .harris = ph_constant(node, PH_TYPE_BOOL, &(double){0}),
                           .harris_k = ph_constant_float(node, 0),
                           .block_size = 3,
                           .avoid = survivors,
                           .avoid_capacity = count,
                           .corners = ph_scratch(node, "corners", ph_list("keypoint", count)),
                           .max_count = count,
                       });
    ph_launch(node, &(ph_kernel_pass){.kernel = "refill", .grid = {count}});
}

PH_MODULE(.plan = plan)

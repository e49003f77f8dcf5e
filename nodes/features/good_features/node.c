#include "constants.h"
#include "features/corners.h"

static void plan(ph_node *node)
{
    const int32_t max_count = ph_int(node, "max_count");
    const int32_t subpixel = ph_int(node, "subpixel");
    ph_resource *corners = subpixel ? ph_scratch(node, "corners", ph_list("keypoint", max_count))
                                    : ph_pin(node, "keypoints");
    plan_corners(node, &(struct corner_search){
                           .size = ph_shape_of(node, "input"),
                           .input = ph_pin(node, "input"),
                           .mask = ph_pin(node, "mask"),
                           .quality = ph_pin(node, "quality"),
                           .min_distance = ph_pin(node, "min_distance"),
                           .harris = ph_pin(node, "harris"),
                           .harris_k = ph_pin(node, "harris_k"),
                           .block_size = ph_int(node, "block_size") | 1,
                           .avoid = ph_pin(node, "avoid"),
                           .avoid_capacity = ph_shape_of(node, "avoid").height,
                           .corners = corners,
                           .max_count = max_count,
                       });
    if (subpixel)
        ph_launch(node, &(ph_kernel_pass){
                            .kernel = "refine_corners",
                            .grid = {max_count * REFINE_GROUP},
                            .group = {REFINE_GROUP},
                        });
}

PH_MODULE(.plan = plan)

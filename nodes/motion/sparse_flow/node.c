#include "motion/lucas_kanade.h"

static void infer(ph_node *node)
{
    ph_set_shape(node, "points_out", ph_list("flow_point", ph_shape_of(node, "points_in").height));
}

static void plan_pyramid(ph_node *node, const char *pin, ph_resource **images)
{
    ph_shape size = ph_shape_of(node, pin);
    images[0] = ph_pin(node, pin);
    for (int level = 1; level <= ph_int(node, "levels"); level++) {
        size = pyramid_coarser(size);
        images[level] = ph_scratch(node, "pyramid", size);
        plan_pyramid_down(node, images[level - 1], images[level], size);
    }
}

static void plan(ph_node *node)
{
    ph_resource *earlier[MAX_IMAGES] = {0};
    ph_resource *later[MAX_IMAGES] = {0};
    plan_pyramid(node, "input", earlier);
    plan_pyramid(node, "input2", later);
    plan_lucas_kanade(node, &(struct point_search){
                                earlier, later, ph_pin(node, "points_in"), ph_pin(node, "guesses"),
                                ph_pin(node, "points_out"), ph_shape_of(node, "points_in").height});
}

PH_MODULE(.infer = infer, .plan = plan)

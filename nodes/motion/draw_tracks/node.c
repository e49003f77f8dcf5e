#include "constants.h"
#include "draw/draw.h"

static void plan(ph_node *node)
{
    const int32_t count = ph_int(node, "max_count");
    const int32_t places = count * ph_int(node, "length");
    ph_previous(node, "old_trails", ph_state(node, "trails", ph_array(count, sizeof(Trail))));
    ph_previous(node, "old_places", ph_state(node, "places", ph_array(places, 2 * sizeof(float))));
    plan_stroke_list(node, places);
    ph_launch(node, &(ph_kernel_pass){.kernel = "extend_trails",
                                      .grid = {count * TRAIL_GROUP},
                                      .group = {TRAIL_GROUP}});
    plan_strokes_over(node, places, ph_pin(node, "input"), ph_pin(node, "output"),
                      ph_shape_of(node, "input"));
}

PH_MODULE(.plan = plan)

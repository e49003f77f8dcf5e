#include "constants.h"
#include "draw/draw.h"

/* A port's list grows as it is fed, and a change of room would end all trails. */
enum { LEAST_TRAILS = 1024 };

static int32_t count_trails(ph_node *node)
{
    const int32_t capacity = ph_shape_of(node, "tracks").height;
    const int32_t limit = ph_int(node, "max_count");
    return limit ? limit : capacity > LEAST_TRAILS ? capacity : LEAST_TRAILS;
}

static void plan(ph_node *node)
{
    const int32_t count = count_trails(node);
    if (count > INT32_MAX / TRAIL_GROUP / ph_int(node, "length"))
        ph_fail(node, "%d trails are too many; set \"max_count\", or lower \"length\"", count);
    const int32_t places = count * ph_int(node, "length");
    ph_previous(node, "old_trails", ph_state(node, "trails", ph_array(count, sizeof(Trail))));
    ph_previous(node, "old_places", ph_state(node, "places", ph_array(places, 2 * sizeof(float))));
    plan_stroke_list(node, places);
    ph_launch(node, &(ph_kernel_pass){.kernel = "extend_trails",
                                      .grid = {count * TRAIL_GROUP},
                                      .group = {TRAIL_GROUP},
                                      .bind = {{"trail_count", ph_constant_int(node, count)}}});
    plan_strokes_over(node, places, ph_pin(node, "input"), ph_pin(node, "output"),
                      ph_shape_of(node, "input"));
}

PH_MODULE(.plan = plan)

#include "opencl_types.h"

#include "blobs/mask.h"
#include "constants.h"

#include <math.h>
#include <string.h>

/* How many contours are worked on at once. */
enum { CONTOUR_GROUPS = 512 };

/* Of a kernel that strides through the visits. */
enum { MOST_ITEMS = 262144 };

/* See room_for_visits(). */
enum { VISITS_PER_POINT = 2, MOST_VISITS = 1 << 24 };

static int32_t striding_items(int32_t room)
{
    return room < MOST_ITEMS ? room : MOST_ITEMS;
}

/* Borders are traced whole before any point is left out, so this is more than "max_points". A mask
 * that is not mostly noise has fewer visits than half its pixels; "max_points" raises it for one
 * that is, up to what a checkerboard has. */
static int32_t room_for_visits(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const double pixels = (double)size.width * size.height;
    const double wanted = fmax(pixels / 2, VISITS_PER_POINT * ph_numbers(node, "max_points")[0]);
    const double possible = 2 * pixels + size.width + size.height;
    return ph_pieces((int32_t)fmin(fmin(wanted, possible), MOST_VISITS), SCAN_GROUP) * SCAN_GROUP;
}

static void launch(ph_node *node, const char *kernel, int32_t items)
{
    ph_launch(node, &(ph_kernel_pass){.kernel = kernel, .grid = {items}});
}

static ph_resource *plan_visits(ph_node *node, int32_t room)
{
    const int32_t words = word_grid(plan_mask(node).shape);
    ph_scratch(node, "exits", ph_array(words, sizeof(Exits)));
    plan_scan_totals(node, words);
    ph_resource *visits = ph_scratch(node, "visits", ph_array(room, sizeof(Visit)));
    /* Those that have room, and all of them. */
    ph_scratch(node, "visit_count", ph_array(2, sizeof(int32_t)));
    launch(node, "count_visits", words);
    ph_launch(node, &(ph_kernel_pass){.kernel = "list_visits",
                                      .grid = {words},
                                      .bind = {{"room", ph_constant_int(node, room)}}});
    launch(node, "link_visits", striding_items(room));
    return visits;
}

static void plan_order(ph_node *node, int32_t room, ph_resource *visits)
{
    ph_resource *shorter = visits; /* the first launch has no spans to read */
    for (int32_t length = 1; length < room; length *= JUMPS) {
        ph_resource *spans = ph_scratch(node, "spans", ph_array(room, sizeof(Span)));
        ph_launch(node, &(ph_kernel_pass){
                            .kernel = "grow_spans",
                            .grid = {striding_items(room)},
                            .bind = {{"shorter", shorter},
                                     {"is_first", ph_constant_int(node, length == 1)}},
                        });
        shorter = spans;
    }
    ph_scratch(node, "contour_totals", ph_array(room / SCAN_GROUP, sizeof(int32_t)));
    ph_scratch(node, "point_totals", ph_array(room / SCAN_GROUP, sizeof(int32_t)));
    ph_scratch(node, "numbers", ph_array(room, sizeof(int32_t)));
    ph_scratch(node, "trace", ph_array(room, sizeof(TracePoint)));
    ph_scratch(node, "trace_count", ph_array(1, sizeof(int32_t)));
    launch(node, "count_contours", room);
    launch(node, "list_contours", room);
    launch(node, "trace_contours", striding_items(room));
}

static void plan(ph_node *node)
{
    const int32_t room = room_for_visits(node);
    const int32_t max_count = ph_int(node, "max_count");
    const int32_t groups = max_count < CONTOUR_GROUPS ? max_count : CONTOUR_GROUPS;
    plan_order(node, room, plan_visits(node, room));
    if (strcmp(ph_text(node, "simplify"), "polygon") == 0) {
        ph_scratch(node, "chords", ph_array(room, sizeof(Chord)));
        launch(node, "fit_polygons", groups * SCAN_GROUP);
    }
    launch(node, "measure_contours", groups * SCAN_GROUP);
    launch(node, "count_points", room);
    launch(node, "list_points", room);
}

PH_MODULE(.plan = plan)

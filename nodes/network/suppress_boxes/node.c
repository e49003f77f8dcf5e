#include "top_k.h"

/* One launch compares every pair of records, which is the quickest way up to about this many. */
enum { MOST_FOR_COUNTING = 8192 };

static void launch(ph_node *node, const char *kernel, int32_t items)
{
    ph_launch(node,
              &(ph_kernel_pass){.kernel = kernel, .grid = {items}, .group = {TOP_K_GROUP, 1}});
}

/* The output needs no more room than the input has. */
static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "boxes_in");
    if (shape.height > ph_int(node, "max_count"))
        shape.height = ph_int(node, "max_count");
    ph_set_shape(node, "boxes_out", shape);
}

static void plan(ph_node *node)
{
    const int32_t capacity = ph_shape_of(node, "boxes_in").height;
    const int32_t max_count = ph_int(node, "max_count");
    if (capacity <= MOST_FOR_COUNTING) {
        ph_scratch(node, "best", ph_array(max_count, sizeof(uint64_t)));
        launch(node, "rank_by_counting", capacity);
    } else {
        const struct top_k ranking = begin_top_k(node, capacity, 1);
        launch(node, "list_keys", capacity);
        finish_top_k(node, &ranking, max_count);
    }
    ph_scratch(node, "bounds", ph_array(max_count, 4 * sizeof(float)));
    ph_scratch(node, "classes", ph_array(max_count, sizeof(int32_t)));
    ph_scratch(node, "kept", ph_array(max_count, sizeof(int32_t)));
    launch(node, "suppress", TOP_K_GROUP);
}

PH_MODULE(.infer = infer, .plan = plan)

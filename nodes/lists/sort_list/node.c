#include "top_k.h"

/* One launch compares every pair of records, which is the quickest way up to about this many. */
enum { MOST_FOR_ONE_LAUNCH = 8192 };

static void launch_over(ph_node *node, const char *kernel, int32_t capacity)
{
    const int32_t most = TOP_K_MOST_GROUPS * TOP_K_GROUP;
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = kernel,
                        .grid = {capacity < most ? capacity : most},
                        .group = {TOP_K_GROUP, 1},
                    });
}

static void plan(ph_node *node)
{
    const int32_t capacity = ph_shape_of(node, "list_in").height;
    if (capacity <= MOST_FOR_ONE_LAUNCH) {
        launch_over(node, "sort_by_counting", capacity);
        return;
    }
    const struct top_k ranking = begin_top_k(node, capacity, 1);
    launch_over(node, "list_keys", capacity);
    finish_top_k(node, &ranking, capacity);
    launch_over(node, "gather_records", capacity);
}

PH_MODULE(.plan = plan)

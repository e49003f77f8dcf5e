#include "scan.h"

static void plan(ph_node *node)
{
    const int32_t capacity = ph_shape_of(node, "matches_in").height;
    plan_scan_totals(node, capacity);
    ph_launch(node, &(ph_kernel_pass){.kernel = "tally_passed", .grid = {capacity}});
    ph_launch(node, &(ph_kernel_pass){.kernel = "list_passed", .grid = {capacity}});
}

PH_MODULE(.plan = plan)

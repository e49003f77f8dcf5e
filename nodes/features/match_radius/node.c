#include "features/search.h"

enum { SORTERS = 64 };

static void plan(ph_node *node)
{
    const int32_t rows = ph_shape_of(node, "query").height;
    prepare_search(node);
    const int32_t room = ph_int(node, "max_count") + ph_shape_of(node, "train").height;
    ph_scratch(node, "amounts", ph_array(rows, sizeof(int32_t) * SLICES));
    ph_scratch(node, "spans", ph_array(rows, 2 * sizeof(int32_t)));
    ph_scratch(node, "unsorted", ph_array(room, sizeof(uint64_t)));
    plan_scan_totals(node, rows);
    ph_launch(node, &(ph_kernel_pass){"count_matches", {rows, SLICES}, .group = {SEARCH_GROUP, 1}});
    ph_launch(node, &(ph_kernel_pass){"tally_matches", .grid = {rows}});
    ph_launch(node, &(ph_kernel_pass){"place_matches", .grid = {rows}});
    ph_launch(node,
              &(ph_kernel_pass){"gather_matches", {rows, SLICES}, .group = {SEARCH_GROUP, 1}});
    ph_launch(node, &(ph_kernel_pass){"sort_matches", {rows, SORTERS}, .group = {2, SORTERS}});
}

PH_MODULE(.plan = plan)

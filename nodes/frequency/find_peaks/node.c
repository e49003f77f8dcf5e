#include "plan.h"
#include "top_k.h"

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int32_t max_count = ph_int(node, "max_count");
    /* No two peaks touch. */
    const struct top_k ranking =
        begin_top_k(node, ph_pieces(size.width, 2) * ph_pieces(size.height, 2), 1);
    ph_scratch(node, "row_best", ph_image(PH_FORMAT_R32F, size.width, size.height));
    launch_quads(node, (ph_kernel_pass){.kernel = "search_rows"});
    ph_launch(node, &(ph_kernel_pass){.kernel = "find_peaks", .grid = {size.width, size.height}});
    finish_top_k(node, &ranking, max_count);
    ph_launch(node, &(ph_kernel_pass){.kernel = "list_peaks", .grid = {max_count}});
}

PH_MODULE(.plan = plan)

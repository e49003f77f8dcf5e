#include "blobs/components.h"
#include "constants.h"

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    struct components ridges = {.shape = bits_for(size), .has_diagonals = true};
    ridges.bits = ph_scratch(node, "weak", ridges.shape);
    ridges.seeds = ph_scratch(node, "strong", ridges.shape);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "find_ridges",
                        .grid = {ridges.shape.width * 32 / RUN, ph_pieces(size.height, RUN_ROWS)},
                        .group = {GROUP, GROUP},
                    });
    plan_components(node, &ridges);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "keep_connected",
                        .grid = {ph_pieces(size.width, RUN), size.height},
                    });
}

PH_MODULE(.plan = plan)

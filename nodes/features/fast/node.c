#include "features/segment_test.h"

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int32_t max_count = ph_int(node, "max_count");
    const struct top_k ranking = begin_top_k(node, size.width * size.height, 1);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "find_corners",
                        .grid = {ph_pieces(size.width, TILE_WIDTH) * TILE_GROUP,
                                 ph_pieces(size.height, TILE_HEIGHT)},
                        .group = {TILE_GROUP, 1},
                    });
    finish_top_k(node, &ranking, max_count);
    ph_launch(node, &(ph_kernel_pass){.kernel = "list_corners", .grid = {max_count}});
}

PH_MODULE(.plan = plan)

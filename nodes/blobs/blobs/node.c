#include "opencl_types.h"

#include "blobs/mask.h"
#include "constants.h"

static void launch_over_tiles(ph_node *node, const char *kernel, ph_shape bits)
{
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = kernel,
                        .grid = {bits.width, bits.height},
                        .group = {TILE_WORDS, TILE_ROWS},
                    });
}

static void plan(ph_node *node)
{
    const int32_t max_count = ph_int(node, "max_count");
    const ph_shape bits = plan_regions(node);
    ph_clear(node, ph_scratch(node, "areas",
                              ph_array(bits.width * bits.height, RUNS_IN_WORD * sizeof(int32_t))));
    launch_over_tiles(node, "sum_areas", bits);

    ph_scratch(node, "moments", ph_array(max_count, sizeof(Moments)));
    plan_numbering(node, bits, "choose_by_area",
                   ph_scratch(node, "region_count", ph_array(1, sizeof(int32_t))));
    launch_over_tiles(node, "sum_moments", bits);
    ph_launch(node, &(ph_kernel_pass){.kernel = "list_blobs", .grid = {max_count}});
}

PH_MODULE(.plan = plan)

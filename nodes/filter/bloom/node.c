#include "constants.h"
#include "format.h"
#include "plan.h"

static void plan(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    const ph_shape small =
        ph_image(float_format_of(input.format), ph_pieces(input.width, GLOW_CELL),
                 ph_pieces(input.height, GLOW_CELL));
    const char *const images[] = {"light", "core", "halo", "glow"};
    for (size_t i = 0; i < sizeof(images) / sizeof(*images); i++)
        ph_scratch(node, images[i], small);
    const char *const kernels[] = {"gather_light", "spread_across", "spread_down"};
    for (size_t i = 0; i < sizeof(kernels) / sizeof(*kernels); i++)
        ph_launch(node,
                  &(ph_kernel_pass){.kernel = kernels[i], .grid = {small.width, small.height}});
    launch_quads(node, (ph_kernel_pass){.kernel = "add_glow"});
}

PH_MODULE(.plan = plan)

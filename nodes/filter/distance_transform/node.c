#include "constants.h"

#include <pinhole/node.h>

static void launch(ph_node *node, const char *kernel, int width, int height)
{
    ph_launch(node, &(ph_kernel_pass){.kernel = kernel, .grid = {width, height}, .group = {32, 4}});
}

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int bands = ph_pieces(size.height, BAND);
    const int anchors = ph_pieces(size.width, ANCHOR_SPACING) + 1;
    ph_scratch(node, "dark", ph_image(PH_FORMAT_R32I, size.width, bands));
    ph_scratch(node, "squares", ph_image(PH_FORMAT_R32I, size.width, size.height));
    ph_scratch(node, "anchors", ph_image(PH_FORMAT_R32I, anchors, size.height));
    launch(node, "mark_dark", size.width, bands);
    launch(node, "measure_columns", size.width, bands);
    launch(node, "place_anchors", anchors, size.height);
    launch(node, "measure_rows", ph_pieces(size.width, 4), size.height);
}

PH_MODULE(.plan = plan)

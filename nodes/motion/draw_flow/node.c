#include "draw/draw.h"

/* As in node.json and kernel.cl. */
enum { LEAST_SPACING = 4, STROKES_IN_ARROW = 3 };

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int32_t arrows =
        ph_pieces(size.width, LEAST_SPACING) * ph_pieces(size.height, LEAST_SPACING);
    plan_drawing(node, "list_arrows", arrows * STROKES_IN_ARROW);
}

PH_MODULE(.plan = plan)

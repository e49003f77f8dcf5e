#include "constants.h"
#include "draw/draw.h"

/* The limit of the pin "spacing". */
enum { LEAST_SPACING = 4 };

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int32_t arrows =
        ph_pieces(size.width, LEAST_SPACING) * ph_pieces(size.height, LEAST_SPACING);
    plan_drawing(node, "list_arrows", arrows * STROKES_IN_ARROW);
}

PH_MODULE(.plan = plan)

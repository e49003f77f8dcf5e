#include "constants.h"
#include "draw/draw.h"

#include <string.h>

static void plan(ph_node *node)
{
    const ph_shape blobs = ph_shape_of(node, "blobs");
    const int32_t each = strcmp(blobs.record, "blob") == 0 ? PLAIN_STROKES : TRACKED_STROKES;
    plan_drawing(node, "list_marks", blobs.height * each);
}

PH_MODULE(.plan = plan)

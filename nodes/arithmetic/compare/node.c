#include "format.h"

static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "output");
    shape.format = channels_of(shape.format) == 1 ? PH_FORMAT_R8 : PH_FORMAT_RGBA8;
    ph_set_shape(node, "output", shape);
}

PH_MODULE(.infer = infer)

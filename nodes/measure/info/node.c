#include "format.h"

static void infer(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    const double size[] = {shape.width, shape.height};
    const double center[] = {(size[0] - 1) / 2, (size[1] - 1) / 2};
    const double channels = channels_of(shape.format);
    /* The options are in the order of ph_format. */
    const double format = shape.format - PH_FORMAT_R8;
    ph_set_constant(node, "width", &size[0]);
    ph_set_constant(node, "height", &size[1]);
    ph_set_constant(node, "size", size);
    ph_set_constant(node, "center", center);
    ph_set_constant(node, "channels", &channels);
    ph_set_constant(node, "format", &format);
}

/* Nothing is left for the device to do. */
static void plan(ph_node *node)
{
    (void)node;
}

PH_MODULE(.infer = infer, .plan = plan)

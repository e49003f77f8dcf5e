#include <pinhole/node.h>

static void infer(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    if (ph_int(node, "steps") % 2 != 0)
        ph_set_shape(node, "output", ph_image(input.format, input.height, input.width));
}

PH_MODULE(.infer = infer)

#include <pinhole/node.h>

/* The size is the background's, even if that is a single pixel. */
static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "input");
    shape.format = ph_shape_of(node, "output").format;
    ph_set_shape(node, "output", shape);
}

PH_MODULE(.infer = infer)

#include <pinhole/node.h>

/* A single pixel does not take on the table's size. */
static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "input");
    shape.format = ph_shape_of(node, "output").format;
    ph_set_shape(node, "output", shape);
}

PH_MODULE(.infer = infer)

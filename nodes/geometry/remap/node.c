#include <pinhole/node.h>

static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, ph_is_linked(node, "map") ? "map" : "input");
    shape.format = ph_shape_of(node, "input").format;
    ph_set_shape(node, "output", shape);
}

PH_MODULE(.infer = infer)

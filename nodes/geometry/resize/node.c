#include <pinhole/node.h>

#include <math.h>

static int32_t side_of(double given, double otherwise)
{
    return (int32_t)fmax(1, rint(given > 0 ? given : otherwise));
}

static void infer(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    const double *size = ph_numbers(node, "size");
    const double scale = size[0] > 0   ? size[0] / input.width
                         : size[1] > 0 ? size[1] / input.height
                                       : ph_numbers(node, "scale")[0];
    ph_set_shape(node, "output",
                 ph_image(input.format, side_of(size[0], scale * input.width),
                          side_of(size[1], scale * input.height)));
}

PH_MODULE(.infer = infer)

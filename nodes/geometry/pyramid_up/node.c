#include <pinhole/node.h>

#include <math.h>

static int32_t doubled(ph_node *node, int32_t side, double given)
{
    const int32_t wanted = (int32_t)round(given);
    if (wanted != 0 && ph_pieces(wanted, 2) != side)
        ph_fail(node, "a side of %d becomes %d or %d, not %d; use Resize for other sizes", side,
                2 * side, 2 * side - 1, wanted);
    return wanted != 0 ? wanted : 2 * side;
}

static void infer(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    const double *size = ph_numbers(node, "size");
    ph_set_shape(node, "output",
                 ph_image(input.format, doubled(node, input.width, size[0]),
                          doubled(node, input.height, size[1])));
}

PH_MODULE(.infer = infer)

/* The kernel of a pass that has only pixel functions, which are all in its Sink's chain.
 * Every program starts with what this file includes. */
#include "border.cl"
#include "pixel.cl"

kernel void pointwise(Sink grid)
{
    const int x = get_global_id(0) * 4;
    for (int y = get_global_id(1); is_inside(grid, x, y); y += get_global_size(1))
        emit_quad(grid, x, y, quad_of(0));
}

/* The kernel of a pass that has only pixel functions, which are all in its Sink's chain.
 * Every program starts with what this file includes. */
#include "border.cl"
#include "pixel.cl"

/* A work-item makes four pixels of a row. Neighbouring work-items should touch neighbouring bytes,
 * so the four lie side by side only if one access covers them. The host declares `ph_pixel_bytes`.
 */
kernel void pointwise(Sink grid)
{
    const int own = get_local_id(0);
    const int step = get_local_size(0);
    const int left = 4 * step * (int)get_group_id(0);
    for (int y = get_global_id(1); y < grid.height; y += get_global_size(1)) {
        if (ph_pixel_bytes > 4)
            for (int x = left + own; x < min(left + 4 * step, grid.width); x += step)
                emit(grid, x, y, 0);
        else if (left + 4 * own < grid.width)
            emit_quad(grid, left + 4 * own, y, quad_of(0));
    }
}

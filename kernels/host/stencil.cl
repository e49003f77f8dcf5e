/* The kernel of a stencil node. It loads a tile and its margin once, and calls the node's pixel
 * function for each position. The host adds the node's parameters and defines STENCIL_*. */
#include "border.cl"
#include "window.cl"

#define TILE_WIDTH 32
#define TILE_HEIGHT 16
#define TILE_GROUP_HEIGHT 8

kernel void stencil(Source input, Sink output)
{
    enum {
        PITCH = TILE_WIDTH + 2 * STENCIL_MAX_RADIUS,
        ROWS = TILE_HEIGHT + 2 * STENCIL_MAX_RADIUS,
    };
    local float4 tile[(PITCH * ROWS * STENCIL_CHANNELS + 3) / 4];
    const int radius = STENCIL_RADIUS;
    const int2 own = (int2)(get_local_id(0), get_local_id(1));
    const int2 corner = (int2)(get_group_id(0) * TILE_WIDTH, get_group_id(1) * TILE_HEIGHT);

    const int width = TILE_WIDTH + 2 * radius;
    const int count = width * (TILE_HEIGHT + 2 * radius);
    for (int i = own.y * TILE_WIDTH + own.x; i < count; i += TILE_WIDTH * TILE_GROUP_HEIGHT) {
        const int row = i / width;
        const int column = i - row * width;
        const int x = border_index(corner.x + column - radius, input.width, STENCIL_BORDER);
        const int y = border_index(corner.y + row - radius, input.height, STENCIL_BORDER);
        const float4 value = (x | y) < 0 ? (float4)(0) : fetch(input, x, y);
        if (STENCIL_CHANNELS == 1)
            ((local float *)tile)[row * PITCH + column] = value.x;
        else
            tile[row * PITCH + column] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int row = own.y; row < TILE_HEIGHT; row += TILE_GROUP_HEIGHT) {
        const int2 position = corner + (int2)(own.x, row);
        const int centre = (row + radius) * PITCH + own.x + radius;
        const Window window = {(local float *)tile + centre * STENCIL_CHANNELS, PITCH,
                               STENCIL_CHANNELS};
        if (is_inside(output, position.x, position.y))
            emit(output, position.x, position.y, STENCIL_PIXEL);
    }
}

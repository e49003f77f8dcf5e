/* The kernel of a stencil node. It loads a tile and its margin once, and calls the node's pixel
 * function for each position. The host adds the node's parameters and defines STENCIL_*. */
#include "border.cl"
#include "window.cl"

/* A CPU runs the work-items in turn, and reads memory fastest if one of them does it in order. */
#define TILE_LOADERS (IS_CPU ? 1 : STENCIL_WIDTH * STENCIL_GROUP_HEIGHT)

#define STENCIL_IS_WEIGHTED (STENCIL_CHANNELS == 4 && WEIGHT_BY_ALPHA)
#define STENCIL_SEES_FROM_CENTRE (STENCIL_IS_WEIGHTED && STENCIL_KEEPS_ALPHA)

/* The kernel stands after the node's code, which may have functions called as alpha.cl's are. */
float4 ph_enter_tile(float4 pixel, int weighting)
{
    return premultiply(pixel, weighting);
}

float4 ph_leave_tile(float4 pixel, int weighting)
{
    return unpremultiply(pixel, weighting);
}

kernel void stencil(Source input, Sink output)
{
    enum {
        PITCH = STENCIL_WIDTH + 2 * STENCIL_MAX_RADIUS,
        ROWS = STENCIL_HEIGHT + 2 * STENCIL_MAX_RADIUS,
    };
    local float4 tile[(PITCH * ROWS * STENCIL_CHANNELS + 3) / 4];
    local int flag;
    const int weighting = STENCIL_KEEPS_ALPHA ? WEIGHT_NOTHING : WEIGHTING_OF(input.format);
    /* The zero border is clear, or black for a result that cannot fade into it. */
    const float4 zero = (float4)(0, 0, 0, STENCIL_SEES_FROM_CENTRE);
    const int radius = STENCIL_RADIUS;
    const int2 own = (int2)(get_local_id(0), get_local_id(1));
    const int2 corner = (int2)(get_group_id(0) * STENCIL_WIDTH, get_group_id(1) * STENCIL_HEIGHT);

    const int width = STENCIL_WIDTH + 2 * radius;
    const int place = own.y * STENCIL_WIDTH + own.x;
    const int count = IS_CPU && place > 0 ? 0 : width * (STENCIL_HEIGHT + 2 * radius);
    float4 least = 1;
    for (int i = place; i < count; i += TILE_LOADERS) {
        const int row = i / width;
        const int column = i - row * width;
        const int x = border_index(corner.x + column - radius, input.width, STENCIL_BORDER);
        const int y = border_index(corner.y + row - radius, input.height, STENCIL_BORDER);
        const float4 value = (x | y) < 0 ? zero : ph_enter_tile(fetch(input, x, y), weighting);
        least = value < least ? value : least;
        if (STENCIL_CHANNELS == 1)
            ((local float *)tile)[row * PITCH + column] = value.x;
        else
            tile[row * PITCH + column] = value;
    }
    if (STENCIL_SEES_FROM_CENTRE && IS_CPU && place == 0)
        flag = least.w < 1;
    if (STENCIL_SEES_FROM_CENTRE && !IS_CPU)
        is_tile_translucent(least.w < 1, &flag);
    else
        barrier(CLK_LOCAL_MEM_FENCE);

    for (int row = own.y; row < STENCIL_HEIGHT; row += STENCIL_GROUP_HEIGHT) {
        const int2 position = corner + (int2)(own.x, row);
        const int centre = (row + radius) * PITCH + own.x + radius;
        Window window = {(local float *)tile + centre * STENCIL_CHANNELS, PITCH, STENCIL_CHANNELS};
        if (!is_inside(output, position.x, position.y))
            continue;
        /* With two copies of the function, the one for opaque tiles has no weighting in it. */
        float4 result;
        if (STENCIL_SEES_FROM_CENTRE && flag) {
            window.is_translucent = true;
            result = STENCIL_PIXEL;
        } else {
            result = ph_leave_tile(STENCIL_PIXEL, weighting);
        }
        emit(output, position.x, position.y, result);
    }
}

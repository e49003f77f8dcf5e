/* Each work-item finds four medians side by side in two rows, from a tile with a plane for each
 * channel. Colour is premultiplied there. */
#include "alpha.cl"
#include "filter/tile.cl"
#include "select.cl"

#define MAX_RADIUS 10
#define TILE_WIDTH 32 /* as in node.json */
#define TILE_HEIGHT 16
#define ROWS_APART (TILE_HEIGHT / 2)
#define PITCH (TILE_WIDTH + 2 * MAX_RADIUS + 1) /* odd, so that rows start in different banks */
#define PLANE (PITCH * (TILE_HEIGHT + 2 * MAX_RADIUS))

kernel void median(Source input, Sink output, int radius, int border)
{
    local float tile[INPUT_CHANNELS * PLANE];
    local int flag;
    bool is_translucent = false;
    const int margin = (radius + 3) / 4;
    const int quads = TILE_WIDTH / 4 + 2 * margin;
    const int2 corner = (int2)(get_group_id(0) * TILE_WIDTH, get_group_id(1) * TILE_HEIGHT);
    FOR_SHARE (job, quads * (TILE_HEIGHT + 2 * radius)) {
        const int row = job / quads;
        const int left = 4 * (job - row * quads - margin);
        FETCH_BORDERED_QUAD(pixels, input, corner.x + left, corner.y + row - radius, border)
        FOR_PIXELS (i, 4) {
            const int column = left + i + radius;
            const float4 pixel = premultiply(pixels.at[i], WEIGHTING);
            const float channels[] = {pixel.x, pixel.y, pixel.z, pixel.w};
            is_translucent |= WEIGHTING && pixel.w != 1;
            if (column >= 0 && column < PITCH)
                FOR_RUN (channel, INPUT_CHANNELS)
                    tile[channel * PLANE + row * PITCH + column] = channels[channel];
        }
    }
    if (WEIGHTING)
        is_translucent = is_tile_translucent(is_translucent, &flag);
    else
        barrier(CLK_LOCAL_MEM_FENCE);

    const int2 own = (int2)(4 * get_local_id(0), get_local_id(1));
    if (!is_inside(input, corner.x + own.x, corner.y + own.y))
        return;
    /* Channels are shifted in from the last, so that the loop needs no array. An opaque tile's
     * alpha is there from the start. */
    const int count = WEIGHTING && !is_translucent ? 3 : INPUT_CHANNELS;
    const float4 start = INPUT_CHANNELS == 2 ? (float4)(0, 1, 0, 0) : (float4)(1);
    const float top = is_translucent ? PREMULTIPLIED_TOP : top_level(INPUT_FORMAT);
    Quad results[2] = {quad_of(start), quad_of(start)};
    _Pragma("unroll 1") for (int channel = count - 1; channel >= 0; channel--)
    {
        const float8 both = eight_medians(tile + channel * PLANE + own.y * PITCH + own.x,
                                          ROWS_APART * PITCH, PITCH, radius, top);
        FOR_RUN (row, 2) {
            const Quad medians = quad_from_greys(row ? both.hi : both.lo);
            FOR_PIXELS (i, 4)
                results[row].at[i] = INPUT_CHANNELS == 1
                                         ? medians.at[i]
                                         : (float4)(medians.at[i].x, results[row].at[i].xyz);
        }
    }
    FOR_RUN (row, 2)
        unpremultiply_all(results[row].at, 4, WEIGHTING);
    FOR_RUN (row, 2)
        if (corner.y + own.y + row * ROWS_APART < input.height)
            emit_quad(output, corner.x + own.x, corner.y + own.y + row * ROWS_APART, results[row]);
}

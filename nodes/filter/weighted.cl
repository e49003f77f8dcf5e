/* A separable weighted average. The including file defines reach_of(radius, sigma) and
 * weight_at(distance, radius, sigma). */
#include "separable.cl"

#define LOADS_AT_ONCE 2

/* Weights for distances up to this far past the reach are there, and zero. */
#define MARGIN (COLUMN_RUN + LOADS_AT_ONCE)
#define WEIGHT_COUNT (2 * (MAX_REACH + MARGIN) + 1)

/* Returns the place of the weight for distance 0. Valid after a barrier. */
local const float *fill_weights(local float *weights, int reach, int radius, float sigma)
{
    local float *centre = weights + reach + MARGIN;
    FOR_SHARE (distance, reach + MARGIN + 1)
        centre[distance] = centre[-distance] =
            distance <= reach ? weight_at(distance, radius, sigma) : 0;
    return centre;
}

kernel void weigh_rows(Source input, Image rows, int radius, float sigma, int border)
{
    local Value tile[4][ROW_QUADS];
    local float all_weights[WEIGHT_COUNT];
    const int reach = min(reach_of(radius, sigma), MAX_REACH);
    const int margin = (reach + 3) / 4;
    local const float *weights = fill_weights(all_weights, reach, radius, sigma);
    LOAD_ROW(tile, input, margin, border)
    barrier(CLK_LOCAL_MEM_FENCE);

    const int x = get_global_id(0) * 4;
    if (x >= input.width)
        return;
    const int own = get_local_id(0) + margin;
    Value sums[4] = {0};
    float total = 0;
    for (int quad = -margin; quad <= margin; quad++) {
        FOR_PIXELS (i, 4) {
            const Value value = tile[i][own + quad];
            total += weights[4 * quad + i];
            FOR_PIXELS (result, 4)
                sums[result] = fma(value, (Value)(weights[4 * quad + i - result]), sums[result]);
        }
    }
    Quad pixels;
    FOR_PIXELS (i, 4)
        pixels.at[i] = PIXEL_OF(sums[i] * (1 / total));
    write_row_quad(rows, x, get_global_id(1), pixels);
}

kernel void weigh_columns(const Image rows, Sink output, int radius, float sigma, int border)
{
    local float all_weights[WEIGHT_COUNT];
    local int all_lines[LINE_COUNT(MAX_REACH)];
    const int reach = min(reach_of(radius, sigma), MAX_REACH);
    local const float *weights = fill_weights(all_weights, reach, radius, sigma);
    local const int *lines = list_lines(all_lines, rows, reach, border) + reach;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int x = get_global_id(0) * CELL_WIDTH;
    const int y = get_global_id(1) * COLUMN_RUN;
    if (!is_inside(rows, x, y))
        return;
    float4 sums[COLUMN_RUN] = {0};
    float total = 0;
    for (int first = -reach; first < reach + COLUMN_RUN; first += LOADS_AT_ONCE) {
        FOR_RUN (i, LOADS_AT_ONCE) {
            const float4 cell = read_cell(rows, x, lines[first + i]);
            total += weights[first + i];
            FOR_RUN (result, COLUMN_RUN)
                sums[result] = fma(cell, (float4)(weights[first + i - result]), sums[result]);
        }
    }
    FOR_RUN (i, COLUMN_RUN)
        if (y + i < rows.height)
            EMIT_CELL(output, x, y + i, sums[i] * (1 / total));
}

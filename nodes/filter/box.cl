/* The mean, minimum or maximum of a square, at a cost that barely grows with its size.
 *
 * A group first reduces short blocks of pixels. A work-item's results then share the blocks that
 * all their windows cover, and differ only in a few pixels at each end. Nothing is subtracted, so
 * no error builds up and an infinity stays within its windows.
 *
 * The including file defines REDUCTION: one of these, or the kernels' parameter `reduction`. */
#include "separable.cl"

/* As in separable.h. */
#define REDUCE_MEAN 0
#define REDUCE_MINIMUM 1
#define REDUCE_MAXIMUM 2

#define NEUTRAL (REDUCTION == REDUCE_MEAN ? 0 : REDUCTION == REDUCE_MINIMUM ? INFINITY : -INFINITY)
#define JOIN(a, b)                                                                                 \
    (REDUCTION == REDUCE_MEAN ? (a) + (b) : REDUCTION == REDUCE_MINIMUM ? fmin(a, b) : fmax(a, b))
#define SCALE (REDUCTION == REDUCE_MEAN ? 1.0f / (2 * radius + 1) : 1.0f)

kernel void box_rows(Source input, Image rows, int radius, int border, int reduction)
{
    local float4 tile[4 * ROW_QUADS], blocks[ROW_QUADS];
    const int margin = (radius + 3) / 4;
    const int covered = (radius + 1) / 4 - 1; /* quads each side that lie in all four windows */
    LOAD_ROW(tile, input, margin, border)
    FOR_SHARE (quad, covered < 0 ? 0 : ROW_MADE + 2 * margin)
        blocks[quad] = JOIN(JOIN(tile[tile_index(0, quad)], tile[tile_index(1, quad)]),
                            JOIN(tile[tile_index(2, quad)], tile[tile_index(3, quad)]));
    barrier(CLK_LOCAL_MEM_FENCE);

    if (!has_cells(input))
        return;
    const int own = get_local_id(0) + margin;
    float4 middle = NEUTRAL;
    for (int quad = -covered; quad <= covered; quad++)
        middle = JOIN(middle, blocks[own + quad]);
    for (int right = max(4 * covered + 4, 2); right <= radius; right++)
        middle = JOIN(middle,
                      JOIN(cell_beside(tile, margin, right), cell_beside(tile, margin, 3 - right)));

    float4 results[4] = {0, 0, 0, middle};
    FOR_RUN (i, 3)
        results[2 - i] = JOIN(results[3 - i], cell_beside(tile, margin, 2 - i - radius));
    float4 tail = NEUTRAL;
    FOR_RUN (i, 3) {
        tail = JOIN(tail, cell_beside(tile, margin, i + 1 + radius));
        results[i + 1] = JOIN(results[i + 1], tail);
    }
    if (radius == 0)
        FOR_RUN (i, 4)
            results[i] = cell_beside(tile, margin, i);
    write_cells(rows, results, SCALE);
}

float4 join_block(Image rows, int x, local const int *lines, int count, int reduction)
{
    float4 joined = NEUTRAL;
    FOR_RUN (i, COLUMN_RUN) {
        if (i < count) {
            const float4 cell = read_cell(rows, x, lines[i]);
            joined = JOIN(joined, cell);
        }
    }
    return joined;
}

/* Windows that are shorter than a block. `cells` holds the first block, and gets the results. */
void join_short_windows(float4 *cells, Image rows, int x, local const int *lines, int radius,
                        int reduction)
{
    float4 line[2 * COLUMN_RUN - 2];
    FOR_RUN (i, 2 * COLUMN_RUN - 2)
        line[i] = i < COLUMN_RUN ? cells[i]
                                 : read_cell(rows, x, lines[min(i, COLUMN_RUN - 1 + 2 * radius)]);
    FOR_RUN (step, COLUMN_RUN / 2 - 1)
        if (step < radius)
            FOR_RUN (i, COLUMN_RUN)
                cells[i] = JOIN(cells[i], JOIN(line[i + 2 * step + 1], line[i + 2 * step + 2]));
}

/* Longer ones: the end of the first block, the `middle` that all share, and a growing tail. */
void join_long_windows(float4 *cells, float4 middle, Image rows, int x, local const int *tail,
                       int reduction)
{
    FOR_RUN (i, COLUMN_RUN - 1)
        cells[COLUMN_RUN - 2 - i] = JOIN(cells[COLUMN_RUN - 2 - i], cells[COLUMN_RUN - 1 - i]);
    FOR_RUN (i, COLUMN_RUN) {
        cells[i] = JOIN(cells[i], middle);
        const float4 cell = read_cell(rows, x, tail[i]);
        middle = JOIN(middle, cell);
    }
}

kernel void box_columns(const Image rows, Sink output, int radius, int border, int reduction)
{
    local float4 blocks[COLUMN_GROUP + 2 * MAX_REACH / COLUMN_RUN][COLUMN_GROUP];
    local int all_lines[MOST_LINES];
    local const int *lines = list_lines(all_lines, rows, radius, border);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int2 own = (int2)(get_local_id(0), get_local_id(1));
    const int x = get_global_id(0) * CELL_PIXELS;
    const int y = get_global_id(1) * COLUMN_RUN;
    const int side = 2 * radius + 1;
    const int whole = side / COLUMN_RUN; /* blocks in a window */
    if (x < rows.width && whole > 1)
        for (int block = own.y + 1; block < COLUMN_GROUP + whole - 1; block += COLUMN_GROUP)
            blocks[block][own.x] =
                join_block(rows, x, all_lines + block * COLUMN_RUN, COLUMN_RUN, reduction);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (!is_inside(rows, x, y))
        return;
    float4 cells[COLUMN_RUN];
    FOR_RUN (i, COLUMN_RUN)
        cells[i] = read_cell(rows, x, lines[i]);
    if (whole) {
        float4 middle =
            join_block(rows, x, lines + whole * COLUMN_RUN, side % COLUMN_RUN, reduction);
        for (int block = 1; block < whole; block++)
            middle = JOIN(middle, blocks[own.y + block][own.x]);
        join_long_windows(cells, middle, rows, x, lines + side, reduction);
    } else {
        join_short_windows(cells, rows, x, lines, radius, reduction);
    }
    FOR_RUN (i, COLUMN_RUN)
        if (y + i < rows.height)
            EMIT_CELL(output, x, y + i, cells[i] * SCALE);
}

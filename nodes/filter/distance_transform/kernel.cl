/* First the distance within each column, and then for each pixel the best column of its row.
 *
 * The best column never moves left as the pixel moves right (Felzenszwalb and Huttenlocher,
 * "Distance Transforms of Sampled Functions", 2012). So only a few anchor pixels search freely,
 * and those between two anchors search between the anchors' columns. */
#include "bits.cl"
#include "constants.h"
#include "filter/tile.cl"

#define FARTHEST 46340 /* two such squares fit a uint */

kernel void mark_dark(Source input, Image dark, float threshold)
{
    const int x = get_global_id(0);
    const int band = get_global_id(1);
    if (!is_inside(dark, x, band))
        return;
    uint bits = 0;
    _Pragma("unroll 8") for (int row = 0; row < BAND; row++)
    {
        const int y = band * BAND + row;
        /* NaN is not dark, or it would change distances far from it. */
        const bool is_dark =
            fetch(input, x, min(y, input.height - 1)).x <= threshold + level_slack(INPUT_FORMAT);
        bits |= (uint)(is_dark && y < input.height) << row;
    }
    ROW(uint, dark, band)[x] = bits;
}

/* Writes each pixel's squared distance to the nearest dark one of its column. */
kernel void measure_columns(const Image dark, Image squares)
{
    const int x = get_global_id(0);
    const int band = get_global_id(1);
    if (!is_inside(dark, x, band))
        return;
    int above = -FARTHEST, below = 2 * FARTHEST;
    _Pragma("unroll 8") for (int other = 0; other < dark.height; other++)
    {
        const uint bits = ROW(uint, dark, other)[x];
        if (bits && other < band)
            above = other * BAND + 31 - clz(bits);
        if (bits && other > band)
            below = min(below, other * BAND + lowest_bit(bits));
    }
    const int limit = min(squares.width + squares.height, FARTHEST);
    uint ahead = ROW(uint, dark, band)[x];
    for (int y = band * BAND; y < min((band + 1) * BAND, squares.height); y++, ahead >>= 1) {
        above = ahead & 1 ? y : above;
        const int gap = min(min(y - above, ahead ? lowest_bit(ahead) : below - y), limit);
        ROW(uint, squares, y)[x] = gap * gap;
    }
}

uint square_through(Image squares, int x, int y, int column)
{
    return ROW(uint, squares, y)[column] + (column - x) * (column - x);
}

/* Searches outwards, until the way along the row is itself longer than the best. */
kernel void place_anchors(const Image squares, Image anchors)
{
    const int anchor = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(anchors, anchor, y))
        return;
    const int last = squares.width - 1;
    const int x = min(anchor * ANCHOR_SPACING, last);
    uint best = UINT_MAX;
    int best_column = x;
    for (int step = 0; step <= max(x, last - x) && step * step < best; step += 4) {
        FOR_RUN (i, 8) {
            const int column = clamp(i < 4 ? x - step - i : x + step + i - 4, 0, last);
            const uint square = square_through(squares, x, y, column);
            best_column = square < best ? column : best_column;
            best = min(best, square);
        }
    }
    ROW(int, anchors, y)[anchor] = best_column;
}

kernel void measure_rows(const Image squares, const Image anchors, Sink output, float scale)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(squares, x, y))
        return;
    const int first = ROW(int, anchors, y)[x / ANCHOR_SPACING];
    const int last = ROW(int, anchors, y)[x / ANCHOR_SPACING + 1];
    uint4 best = UINT_MAX;
    _Pragma("unroll 4") for (int column = first; column <= last; column++)
    {
        const int4 along = column - x - (int4)(0, 1, 2, 3);
        best = min(best, ROW(uint, squares, y)[column] + as_uint4(along * along));
    }
    emit_quad(output, x, y, quad_from_greys(sqrt(convert_float4(best)) * scale));
}

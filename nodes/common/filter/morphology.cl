/* Erosion and dilation. The including file defines REDUCTION, as box.cl asks. */

/* The image between the passes has the input's levels, in which premultiplying would cost a faint
 * pixel its colour. */
#define HAS_STRAIGHT_ROWS true

#include "filter/box.cl"

/* The extremes across the windows of four grey pixels from `x` on, given the quads before, at and
 * after it. Among floats NaN is what counts for nothing, so that a lone one stays. */
float4 join_across(float4 before, float4 own, float4 after, int x, int width, int radius,
                   int reduction)
{
    const int4 at = x + (int4)(0, 1, 2, 3);
    const float outside = top_level(INPUT_FORMAT) > 0 ? NEUTRAL : NAN;
    before = x > 0 ? before : outside;
    own = at < width ? own : outside;
    after = at + 4 < width ? after : outside;
    float4 joined = own;
    if (radius > 0)
        joined = JOIN(joined, JOIN((float4)(before.w, own.xyz), (float4)(own.yzw, after.x)));
    if (radius > 1)
        joined = JOIN(joined, JOIN((float4)(before.zw, own.xy), (float4)(own.zw, after.xy)));
    if (radius > 2)
        joined = JOIN(joined, JOIN((float4)(before.yzw, own.x), (float4)(own.w, after.xyz)));
    return joined;
}

/* box_columns for grey images. A small square it does alone, since a launch for the rows would cost
 * more than their work. */
kernel void finish_square(Source input, const Image rows, Sink output, int radius, int border,
                          int reduction)
{
    local Columns columns;
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * COLUMN_RUN;
    local const int *lines = prepare_columns(&columns, rows, x, radius, border, reduction);
    if (!is_inside(rows, x, y))
        return;
    float4 cells[COLUMN_RUN];
    if (radius > SHORT_RADIUS) {
        join_column(cells, &columns, rows, x, lines, radius, reduction);
    } else {
        const int left = max(x - 4, 0);
        const int right = x + 4 < input.width ? x + 4 : x;
        float4 line[SHORT_LINES];
        UNROLL_ON_GPU for (int i = 0; i < SHORT_LINES; i++)
        {
            if (i < COLUMN_RUN + 2 * radius)
                line[i] = join_across(greys_of(fetch_quad(input, left, lines[i])),
                                      greys_of(fetch_quad(input, x, lines[i])),
                                      greys_of(fetch_quad(input, right, lines[i])), x, input.width,
                                      radius, reduction);
        }
        join_short_windows(cells, line, radius, reduction);
    }
    EMIT_RUN(output, x, y, cells)
}

/* The shapes that don't separate, with the rows that OpenCV's getStructuringElement gives. */
kernel void filter_shape(const Image input, Sink output, int radius, int shape, int reduction)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    float4 extreme = NEUTRAL;
    for (int dy = max(-radius, -y); dy <= min(radius, input.height - 1 - y); dy++) {
        const int reach = shape == SHAPE_CROSS
                              ? (dy ? 0 : radius)
                              : (int)rint(sqrt((float)(radius * radius - dy * dy)));
        for (int at = max(x - reach, 0); at <= min(x + reach, input.width - 1); at++) {
            const float4 value = premultiply(read_pixel(input, at, y + dy), WEIGHTING);
            extreme = JOIN(extreme, value);
        }
    }
    emit(output, x, y, unpremultiply(extreme, WEIGHTING));
}

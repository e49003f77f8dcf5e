/* A filter done along the rows and then along the columns, at any radius with one program.
 *
 * The including file says what the filter is:
 *     reach_of(radius, sigma), weight_at(distance, sigma)
 *     START, COMBINE(so_far, pixel, weight), FINISH(so_far, total_weight) */

#define MAX_REACH 256
#define ROW_GROUP 64
#define RUN 4 /* results for each work-item, which share their loads */

#if INPUT_CHANNELS == 1
typedef float Value;
#define VALUE_OF(pixel) (pixel).x
#define PIXEL_OF pixel_from_float
#else
typedef float4 Value;
#define VALUE_OF(pixel) (pixel)
#define PIXEL_OF pixel_from_float4
#endif

/* Weights for distances up to this far past the reach are there, and zero. */
#define MARGIN (2 * RUN)
#define WEIGHT_COUNT (2 * (MAX_REACH + MARGIN) + 1)

/* Returns the place of the weight for distance 0. Valid after a barrier. */
local float *fill_weights(local float *weights, int reach, float sigma)
{
    const int first = get_local_id(1) * get_local_size(0) + get_local_id(0);
    const int step = get_local_size(0) * get_local_size(1);
    local float *centre = weights + reach + MARGIN;
    for (int distance = first; distance <= reach + MARGIN; distance += step)
        centre[distance] = centre[-distance] = distance <= reach ? weight_at(distance, sigma) : 0;
    return centre;
}

kernel void filter_rows(Source input, Image rows, int radius, float sigma, int border)
{
    /* By a pixel's place in its quad first, so that neighbouring work-items use different banks. */
    local Value tile[RUN][ROW_GROUP + 2 * MAX_REACH / RUN];
    local float all_weights[WEIGHT_COUNT];
    const int reach = min(reach_of(radius, sigma), MAX_REACH);
    const int margin = (reach + RUN - 1) / RUN; /* quads */
    const int own = get_local_id(0);
    const int y = get_global_id(1);
    local const float *weights = fill_weights(all_weights, reach, sigma);

    for (int quad = own; quad < ROW_GROUP + 2 * margin; quad += ROW_GROUP) {
        const int x = (get_group_id(0) * ROW_GROUP + quad - margin) * RUN;
        if (x >= 0 && x + RUN <= input.width) {
            const Quad pixels = fetch_quad(input, x, y);
            FOR_PIXELS (i, RUN)
                tile[i][quad] = VALUE_OF(pixels.at[i]);
        } else if (x < input.width + RUN * (margin + 1)) {
            for (int i = 0; i < RUN; i++) {
                const int inside = border_index(x + i, input.width, border);
                tile[i][quad] = inside < 0 ? (Value)(0) : VALUE_OF(fetch(input, inside, y));
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int x = get_global_id(0) * RUN;
    if (x >= input.width)
        return;
    Value results[RUN] = {START, START, START, START};
    float total = 0;
    for (int quad = -margin; quad <= margin; quad++) {
        FOR_PIXELS (i, RUN) {
            const Value value = tile[i][own + margin + quad];
            total += weights[quad * RUN + i];
            FOR_PIXELS (result, RUN)
                results[result] = COMBINE(results[result], value, weights[quad * RUN + i - result]);
        }
    }
    Quad pixels;
    FOR_PIXELS (i, RUN)
        pixels.at[i] = PIXEL_OF(FINISH(results[i], total));
    write_pixels(rows, x, y, RUN, pixels);
}

kernel void filter_columns(const Image rows, Sink output, int radius, float sigma, int border)
{
    local float all_weights[WEIGHT_COUNT];
    const int reach = min(reach_of(radius, sigma), MAX_REACH);
    local const float *weights = fill_weights(all_weights, reach, sigma);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int x = get_global_id(0);
    const int y = get_global_id(1) * RUN;
    if (!is_inside(rows, x, y))
        return;
    Value results[RUN] = {START, START, START, START};
    float total = 0;
    for (int distance = -reach; distance < reach + RUN; distance++) {
        const int inside = border_index(y + distance, rows.height, border);
        const Value value = inside < 0 ? (Value)(0) : VALUE_OF(read_pixel(rows, x, inside));
        total += weights[distance];
        FOR_PIXELS (result, RUN)
            results[result] = COMBINE(results[result], value, weights[distance - result]);
    }
    FOR_PIXELS (i, RUN)
        if (y + i < rows.height)
            emit(output, x, y + i, PIXEL_OF(FINISH(results[i], total)));
}

#include "geometry/fit.cl"
#include "geometry/warp.cl"

/* Lengths are counted in parts that both pixel grids fall on: an input pixel has `to` of them and
 * an output pixel `from`. This is how many of them input pixel `i` shares with output pixel `at`.
 */
float overlap(int i, int at, int from, int to)
{
    return min((i + 1) * to, (at + 1) * from) - max(i * to, at * from);
}

float4 mean_of_area(Image input, int2 at, int2 to)
{
    const int2 from = image_size(input);
    const int2 first = at * from / to;
    const int2 end = (at + 1) * from;
    float4 sum = 0;
    for (int y = first.y; y * to.y < end.y; y++) {
        float4 row = 0;
        for (int x = first.x; x * to.x < end.x; x++)
            row = add_premultiplied(row, read_pixel(input, x, y), overlap(x, at.x, from.x, to.x),
                                    WEIGHTING);
        sum = fma(row, overlap(y, at.y, from.y, to.y), sum);
    }
    return unpremultiply(sum / (from.x * from.y), WEIGHTING);
}

float2 origin_of(int2 at, int2 from, int2 to)
{
    return fma(convert_float2(at) + 0.5f, convert_float2(from) / convert_float2(to), -0.5f);
}

/* The last four rows, filtered across. The pixels of a column share most of them. */
typedef struct {
    Quad rows;
    int next;
} RowWindow;

float4 cubic_from_window(Image input, float2 origin, RowWindow *window)
{
    const float2 whole = floor(origin);
    const int2 corner = convert_int2(whole) - 1;
    float across[4], down[4];
    cubic_weights(origin.x - whole.x, across);
    cubic_weights(origin.y - whole.y, down);
    for (int y = max(window->next, corner.y); y < corner.y + 4; y++) {
        FOR_PIXELS (i, 3)
            window->rows.at[i] = window->rows.at[i + 1];
        window->rows.at[3] = cubic_row(input, corner.x, y, across, BORDER_REPLICATE, WEIGHTING);
    }
    window->next = corner.y + 4;
    return unpremultiply(weigh_quad(window->rows, down, WEIGHT_NOTHING), WEIGHTING);
}

float4 resized_pixel(Image input, int2 at, int2 size, RowWindow *window)
{
    if (INTERPOLATION == INTERPOLATION_NEAREST || INPUT_FORMAT == FORMAT_R32I) {
        /* The pixel under the centre. At the largest sizes the product just fits an int. */
        const int2 origin = (2 * at + 1) * image_size(input) / (2 * size);
        return read_pixel(input, origin.x, origin.y);
    }
    if (INTERPOLATION == INTERPOLATION_AREA)
        return mean_of_area(input, at, size);
    const float2 origin = origin_of(at, image_size(input), size);
    return INTERPOLATION == INTERPOLATION_CUBIC
               ? cubic_from_window(input, origin, window)
               : sample_linear_weighted(input, origin, BORDER_REPLICATE, WEIGHTING);
}

kernel void resize(const Image input, Sink output, float4 background)
{
    const int2 room = image_size(output);
    const Image shown = FIT == FIT_COVER ? cropped_like(input, room) : input;
    const int2 size = FIT == FIT_CONTAIN ? contained_size(image_size(input), room) : room;
    RowWindow window = {quad_of(0), INT_MIN};
    for (int2 at = column_top(); is_in_column(output, at); at.y++) {
        const int2 within = at - (room - size) / 2;
        const bool is_bar = FIT == FIT_CONTAIN && any(within < 0 || within >= size);
        emit(output, at.x, at.y,
             is_bar ? color_in_format(background, OUTPUT_FORMAT)
                    : resized_pixel(shown, within, size, &window));
    }
}

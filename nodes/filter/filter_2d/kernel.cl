#include "alpha.cl"
#include "filter/tile.cl"

#define RUN 4 /* rows for each work-item, as in node.json */

float4 read_tap(Image input, int column, int row)
{
    /* The result keeps its alpha and cannot fade into the zero border, so that is black. */
    const float4 pixel = read_pixel(input, max(column, 0), max(row, 0));
    return (column | row) < 0 ? (float4)(0, 0, 0, 1) : pixel;
}

float4 read_bordered_tap(Image input, int x, int y, int border)
{
    return read_tap(input, border_index(x, input.width, border),
                    border_index(y, input.height, border));
}

/* Both of these read a pixel once for all the results that it is part of. They return whether all
 * were opaque. */
bool add_weights(float4 *sums, Image input, int x, int y, Mat3 weights, int border)
{
    const bool is_within = is_inside(input, x - 1, y - 1) && is_inside(input, x + 1, y + RUN);
    int columns[3], lines[RUN + 2];
    FOR_RUN (i, 3)
        columns[i] = is_within ? x + i - 1 : border_index(x + i - 1, input.width, border);
    FOR_RUN (i, RUN + 2)
        lines[i] = is_within ? y + i - 1 : border_index(y + i - 1, input.height, border);
    float4 least = 1;
    FOR_RUN (row, RUN + 2) {
        FOR_RUN (column, 3) {
            const float4 value = read_tap(input, columns[column], lines[row]);
            least = value < least ? value : least;
            FOR_RUN (i, RUN)
                if (row - i >= 0 && row - i < 3)
                    sums[i] = fma(value, (float4)(weights.at[3 * (row - i) + column]), sums[i]);
        }
    }
    return least.w == 1;
}

bool add_matrix(float4 *sums, Image input, int x, int y, Matrix weights, int border)
{
    const int rows = clamp(*weights.count, 0, weights.rows);
    float4 least = 1;
    for (int row = 0; row < rows + RUN - 1; row++) {
        for (int column = 0; column < weights.columns; column++) {
            const float4 value = read_bordered_tap(input, x + column - weights.columns / 2,
                                                   y + row - rows / 2, border);
            least = value < least ? value : least;
            FOR_RUN (i, RUN)
                if (row - i >= 0 && row - i < rows)
                    sums[i] = fma(value, (float4)(ROW(float, weights, row - i)[column]), sums[i]);
        }
    }
    return least.w == 1;
}

/* Sums of premultiplied pixels, times the weights and times their sizes. */
typedef struct {
    float4 by_weight, by_size;
    float weights, sizes;
} Sums;

void add_tap(Sums *sums, float4 pixel, float weight)
{
    sums->by_weight = add_premultiplied(sums->by_weight, pixel, weight, WEIGHTING);
    sums->by_size = add_premultiplied(sums->by_size, pixel, fabs(weight), WEIGHTING);
    sums->weights += weight;
    sums->sizes += fabs(weight);
}

/* Dividing by the filtered alpha would fail where weights cancel. So the filter is applied to the
 * mean of the visible colour, and to each pixel's difference from that, as far as it is visible.
 * Without negative weights this comes to the same. Where nothing is visible, the pixel's own
 * colour stands in. */
float4 filter_visible(Image input, int x, int y, Mat3 weights, Matrix kernel_, int border)
{
    Sums sums = {0};
    if (kernel_.is_linked) {
        const int rows = clamp(*kernel_.count, 0, kernel_.rows);
        for (int row = 0; row < rows; row++)
            for (int column = 0; column < kernel_.columns; column++)
                add_tap(&sums,
                        read_bordered_tap(input, x + column - kernel_.columns / 2,
                                          y + row - rows / 2, border),
                        ROW(float, kernel_, row)[column]);
    } else {
        FOR_RUN (i, 9)
            add_tap(&sums, read_bordered_tap(input, x + i % 3 - 1, y + i / 3 - 1, border),
                    weights.at[i]);
    }
    if (sums.by_size.w < FLT_MIN)
        return read_bordered_tap(input, x, y, border) * sums.weights;
    const float scale = 1 / sums.by_size.w;
    const float4 mean = sums.by_size * scale;
    return fma(fma(mean, -sums.by_weight.w, sums.by_weight), sums.sizes * scale,
               mean * sums.weights);
}

kernel void correlate(const Image input, Mat3 weights, const Matrix kernel_, float scale,
                      float offset, int border, Sink output)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1) * RUN;
    if (!is_inside(input, x, y))
        return;
    float4 sums[RUN] = {0};
    const bool is_opaque = kernel_.is_linked ? add_matrix(sums, input, x, y, kernel_, border)
                                             : add_weights(sums, input, x, y, weights, border);
    if (WEIGHTING && !is_opaque) {
        /* The results are shifted in, so that the loop needs no array. */
        _Pragma("nounroll") for (int row = 0; row < RUN; row++)
        {
            FOR_RUN (i, RUN - 1)
                sums[i] = sums[i + 1];
            sums[RUN - 1] = filter_visible(input, x, y + row, weights, kernel_, border);
        }
    }
    FOR_RUN (i, RUN)
        if (y + i < input.height)
            emit(output, x, y + i,
                 (float4)(sums[i].xyz * scale + offset, read_pixel(input, x, y + i).w));
}

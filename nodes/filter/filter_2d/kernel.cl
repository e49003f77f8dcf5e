#include "filter/tile.cl"
#include "sample.cl"

#define RUN 4 /* rows for each work-item, as in node.json */

/* Both of these read a pixel once for all the results that it is part of. */
void add_weights(float4 *sums, Image input, int x, int y, Mat3 weights, int border)
{
    const bool is_clear = is_inside(input, x - 1, y - 1) && is_inside(input, x + 1, y + RUN);
    int columns[3], lines[RUN + 2];
    FOR_RUN (i, 3)
        columns[i] = is_clear ? x + i - 1 : border_index(x + i - 1, input.width, border);
    FOR_RUN (i, RUN + 2)
        lines[i] = is_clear ? y + i - 1 : border_index(y + i - 1, input.height, border);
    FOR_RUN (row, RUN + 2) {
        FOR_RUN (column, 3) {
            const float4 value = read_indexed(input, columns[column], lines[row]);
            FOR_RUN (i, RUN)
                if (row - i >= 0 && row - i < 3)
                    sums[i] = fma(value, (float4)(weights.at[3 * (row - i) + column]), sums[i]);
        }
    }
}

void add_matrix(float4 *sums, Image input, int x, int y, Matrix weights, int border)
{
    const int rows = clamp(*weights.count, 0, weights.rows);
    for (int row = 0; row < rows + RUN - 1; row++) {
        for (int column = 0; column < weights.columns; column++) {
            const float4 value =
                read_bordered(input, x + column - weights.columns / 2, y + row - rows / 2, border);
            FOR_RUN (i, RUN)
                if (row - i >= 0 && row - i < rows)
                    sums[i] = fma(value, (float4)(ROW(float, weights, row - i)[column]), sums[i]);
        }
    }
}

kernel void correlate(const Image input, Mat3 weights, const Matrix kernel_, float scale,
                      float offset, int border, Sink output)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1) * RUN;
    if (!is_inside(input, x, y))
        return;
    float4 sums[RUN] = {0};
    if (kernel_.is_linked)
        add_matrix(sums, input, x, y, kernel_, border);
    else
        add_weights(sums, input, x, y, weights, border);
    FOR_RUN (i, RUN)
        if (y + i < input.height)
            emit(output, x, y + i,
                 (float4)(sums[i].xyz * scale + offset, read_pixel(input, x, y + i).w));
}

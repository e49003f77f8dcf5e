#include "../warp.cl"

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
            row = fma(read_pixel(input, x, y), overlap(x, at.x, from.x, to.x), row);
        sum = fma(row, overlap(y, at.y, from.y, to.y), sum);
    }
    return sum / (from.x * from.y);
}

float4 resized_pixel(Image input, int2 at, int2 size)
{
    if (INTERPOLATION == INTERPOLATION_NEAREST || INPUT_FORMAT == FORMAT_R32I) {
        /* As in OpenCV, the pixel under the top left corner, not under the centre. */
        const int2 origin = at * image_size(input) / size;
        return read_pixel(input, origin.x, origin.y);
    }
    if (INTERPOLATION == INTERPOLATION_AREA)
        return mean_of_area(input, at, size);
    const float2 step = convert_float2(image_size(input)) / convert_float2(size);
    const float2 origin = fma(convert_float2(at) + 0.5f, step, -0.5f);
    return sample(input, origin, INTERPOLATION, BORDER_REPLICATE);
}

kernel void resize(const Image input, Sink output)
{
    for (int2 at = column_top(); is_in_column(output, at); at.y++)
        emit(output, at.x, at.y, resized_pixel(input, at, image_size(output)));
}

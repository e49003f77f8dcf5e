/* One step down a Gaussian pyramid (Burt and Adelson, 1983), as OpenCV's pyrDown takes it: the
 * filter 1 4 6 4 1 both ways with a reflect-101 border, then every second pixel. 8-bit results are
 * OpenCV's exactly.
 *
 * Include this file in kernel.cl, and plan each level with nodes/common/geometry/pyramid.h. The two
 * images may differ in depth, so an r8 image can start a pyramid of floats. */
#include "alpha.cl"
#include "border.cl"
#include "pixel.cl"

/* The four sums along row `y` that are centred on `left`, `left` + 2 and so on. `left` is a
 * multiple of 8, and `columns` are those from `left` - 2 on, with the border applied. */
Quad pyramid_row(Image image, int left, int y, const int columns[11])
{
    float4 pixels[11];
    pixels[0] = read_pixel(image, columns[0], y);
    pixels[1] = read_pixel(image, columns[1], y);
    pixels[10] = read_pixel(image, columns[10], y);
    if (left + 8 <= image.width) {
        const Quad first = read_pixels(image, left, y, 4);
        const Quad second = read_pixels(image, left + 4, y, 4);
        FOR_PIXELS (i, 4) {
            pixels[2 + i] = first.at[i];
            pixels[6 + i] = second.at[i];
        }
    } else {
        UNROLL
        for (int i = 2; i < 10; i++)
            pixels[i] = read_pixel(image, columns[i], y);
    }
    Quad sums;
    FOR_PIXELS (i, 4)
        sums.at[i] =
            fma(pixels[2 * i + 2], 6,
                fma(pixels[2 * i + 1] + pixels[2 * i + 3], 4, pixels[2 * i] + pixels[2 * i + 4]));
    return sums;
}

float pyramid_weight(int step)
{
    return step == 0 ? 6 : abs(step) == 1 ? 4 : 1;
}

/* The result at (x, y) with its colour weighted by alpha, given that without. */
float4 pyramid_weighted(Image finer, int x, int y, float4 plain, int weighting)
{
    if (!needs_weighting(plain, weighting))
        return plain;
    float4 sum = 0;
    _Pragma("nounroll") for (int i = 0; i < (plain.w == 0 ? 0 : 5 * 5); i++)
    {
        const int dx = i % 5 - 2, dy = i / 5 - 2;
        sum =
            add_premultiplied(sum, read_bordered(finer, 2 * x + dx, 2 * y + dy, BORDER_REFLECT_101),
                              pyramid_weight(dx) * pyramid_weight(dy), weighting);
    }
    return unpremultiply(sum / 256, weighting);
}

/* A work-item makes four pixels of a row. */
kernel void pyramid_down(const Image finer, Sink coarser)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(coarser, x, y))
        return;
    int columns[11];
    UNROLL
    for (int i = 0; i < 11; i++)
        columns[i] = border_index(2 * x - 2 + i, finer.width, BORDER_REFLECT_101);

    Quad sums = quad_of(0);
    UNROLL
    for (int step = -2; step <= 2; step++) {
        const int row = border_index(2 * y + step, finer.height, BORDER_REFLECT_101);
        const float weight = pyramid_weight(step) / 256;
        const Quad along = pyramid_row(finer, 2 * x, row, columns);
        FOR_PIXELS (i, 4)
            sums.at[i] = fma(along.at[i], weight, sums.at[i]);
    }
    const int weighting = WEIGHTING_OF(finer.format);
    if (any_needs_weighting(sums, weighting))
        FOR_PIXELS (i, 4)
            sums.at[i] = pyramid_weighted(finer, x + i, y, sums.at[i], weighting);
    /* Sums come in 256ths of a level, so half of one makes ties round up and moves nothing else. */
    FOR_PIXELS (i, top_level(coarser.format) == 255 ? 4 : 0)
        sums.at[i] += 0.5f / 256 / 255;
    emit_quad(coarser, x, y, sums);
}

/* An image's sums under weights, directly or by the DFT. correlation.h plans these kernels, and
 * defines IS_COLOR. */
#include "alpha.cl"
#include "filter/tile.cl"
#include "frequency/complex.cl"
#include "frequency/constants.h"
#include "reduce.cl"

int area_of(Image image)
{
    return image.width * image.height;
}

/* Of the pixel with this index in reading order. */
int2 position_in(Image image, int index)
{
    return (int2)(index % image.width, index / image.width);
}

/* One NaN or infinity would spoil a whole block, so they count as 0. A pixel that is weighted by
 * its alpha gets its clearness in place of that, which sums to nothing where all are opaque. */
float4 usable(float4 pixel, int format)
{
    if (top_level(format) == 0)
        pixel = select((float4)(0), pixel, isfinite(pixel));
    if (WEIGHTING_OF(format))
        pixel = (float4)(pixel.xyz * pixel.w, 1 - pixel.w);
    return IS_COLOR || is_grey(format) ? pixel : (float4)(luminance(pixel));
}

float4 read_usable(Image image, int2 at)
{
    return usable(read_pixel(image, at.x, at.y), image.format);
}

float4 read_padded(Image image, int2 at)
{
    return is_inside(image, at.x, at.y) ? read_usable(image, at) : (float4)(0);
}

/* The node defines this: the pixel at (x, y), from its channels' sums there. `summary` is whatever
 * it has noted about the weights. */
float4 result_of(float4 sums, global const float4 *summary, Image input, Image weights, int x,
                 int y);

/* From four pixels to four channels, or back. A CPU can then work on the four pixels at once. */
Quad transposed(Quad quad)
{
    const float4 a = quad.at[0], b = quad.at[1], c = quad.at[2], d = quad.at[3];
    const Quad result = {{(float4)(a.x, b.x, c.x, d.x), (float4)(a.y, b.y, c.y, d.y),
                          (float4)(a.z, b.z, c.z, d.z), (float4)(a.w, b.w, c.w, d.w)}};
    return result;
}

/* Past the image's edges it gives other pixels, which no result inside the valid region uses. */
Quad read_channels(Image image, int x, int y)
{
    Quad quad = read_pixels(image, min(x, (image.width - 1) & ~3), min(y, image.height - 1), 4);
    if (is_grey(image.format))
        return quad_of(usable(greys_of(quad), image.format));
    FOR_RUN (i, 4)
        quad.at[i] = usable(quad.at[i], image.format);
    return transposed(quad);
}

/* Four weights for each channel. Grey ones serve all, alpha too. */
Quad read_factors(Image weights, int x, int y)
{
    const Quad quad = read_pixels(weights, x, y, 4);
    return is_grey(weights.format) ? quad_of(greys_of(quad)) : transposed(quad);
}

/* Adds four weights of a row to four sums side by side, which takes seven pixels. */
void add_products(Quad *sums, Quad left, Quad right, Quad factors, int4 is_weight)
{
    FOR_RUN (channel, IS_COLOR ? 4 : 1) {
        const float8 pixels = (float8)(left.at[channel], right.at[channel]);
        const float4 factor = select((float4)(0), factors.at[channel], is_weight);
        const float4 sum =
            fma(pixels.s1234, factor.y, fma(pixels.s0123, factor.x, sums->at[channel]));
        sums->at[channel] = fma(pixels.s3456, factor.w, fma(pixels.s2345, factor.z, sum));
    }
}

kernel void sum_directly(const Image input, const Image weights, global const float4 *summary,
                         Sink sums)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * DIRECT_ROWS;
    if (!is_inside(sums, x, y))
        return;
    Quad totals[DIRECT_ROWS];
    FOR_RUN (i, DIRECT_ROWS)
        totals[i] = quad_of(0);
    for (int row = 0; row < weights.height + DIRECT_ROWS - 1; row++) {
        Quad left = read_channels(input, x, y + row);
        for (int column = 0; column < weights.width; column += 4) {
            const Quad right = read_channels(input, x + column + 4, y + row);
            const int4 is_weight = column + (int4)(0, 1, 2, 3) < weights.width;
            FOR_RUN (i, DIRECT_ROWS)
                if (row >= i && row - i < weights.height)
                    add_products(&totals[i], left, right, read_factors(weights, column, row - i),
                                 is_weight);
            left = right;
        }
    }
    FOR_RUN (i, DIRECT_ROWS) {
        Quad results = transposed(totals[i]);
        FOR_RUN (j, 4)
            results.at[j] = result_of(results.at[j], summary, input, weights, x + j, y + i);
        if (y + i < sums.height)
            emit_quad(sums, x, y + i, results);
    }
}

/* By the DFT. Real weights don't mix real and imaginary parts, so a complex plane carries two grey
 * blocks, or two channels. With colour weights, its real part is the sum of its two channels'.
 *
 * `sizes` holds the weights' width and height, then the block's. */

#define PLANES (IS_COLOR ? 2 : 1) /* in a batch */

/* Where this work-item's number lies, if each has `step` side by side; or -1 outside the block. */
int place_in_plane(float4 sizes, int step)
{
    const int2 at = (int2)(get_global_id(0) * step, get_global_id(1));
    const int2 block = convert_int2(sizes.zw);
    return at.x < block.x && at.y < block.y ? at.y * block.x + at.x : -1;
}

int plane_length(float4 sizes)
{
    return (int)sizes.z * (int)sizes.w;
}

/* Blocks overlap, so that the results that have not wrapped around meet edge to edge. */
int2 block_step(float4 sizes)
{
    return convert_int2(sizes.zw - sizes.xy) + 1;
}

int2 block_origin(int block, int across, float4 sizes)
{
    return (int2)(block % across, block / across) * block_step(sizes);
}

/* Scaled here, once, for the two transforms that each block goes through. */
kernel void pad_weights(const Image weights, float4 sizes, global float2 *spectrum)
{
    const int place = place_in_plane(sizes, 1);
    if (place < 0)
        return;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 weight = read_padded(weights, at) / plane_length(sizes);
    spectrum[place] = is_grey(weights.format) ? (float2)(weight.x, 0) : weight.xy;
    if (!is_grey(weights.format))
        spectrum[plane_length(sizes) + place] = weight.zw;
}

kernel void cut_blocks(const Image input, float4 sizes, int first_batch, int across,
                       global float4 *blocks)
{
    const int place = place_in_plane(sizes, 2);
    if (place < 0)
        return;
    const int batch = first_batch + get_global_id(2);
    const int2 within = (int2)(get_global_id(0) * 2, get_global_id(1));
    const int2 at = within + block_origin(IS_COLOR ? batch : 2 * batch, across, sizes);
    float4 pixels[2];
    FOR_RUN (i, 2) {
        pixels[i] = read_padded(input, at + (int2)(i, 0));
        if (!IS_COLOR)
            pixels[i].y = read_padded(input, within + (int2)(i, 0) +
                                                 block_origin(2 * batch + 1, across, sizes))
                              .x;
    }
    blocks += (get_global_id(2) * PLANES * plane_length(sizes) + place) / 2;
    blocks[0] = (float4)(pixels[0].xy, pixels[1].xy);
    if (IS_COLOR)
        blocks[plane_length(sizes) / 2] = (float4)(pixels[0].zw, pixels[1].zw);
}

/* Leaves the conjugate of the correlation's spectrum, ready for another forward transform. */
kernel void multiply_blocks(const Image weights, global const float4 *spectrum, float4 sizes,
                            global float4 *blocks)
{
    const int place = place_in_plane(sizes, 2);
    if (place < 0)
        return;
    const int plane = get_global_id(2);
    const int own_spectrum = is_grey(weights.format) ? 0 : plane % 2;
    const float4 factors = spectrum[(own_spectrum * plane_length(sizes) + place) / 2];
    blocks += (plane * plane_length(sizes) + place) / 2;
    const float4 numbers = *blocks;
    *blocks = (float4)(complex_product(conjugate_of(numbers.xy), factors.xy),
                       complex_product(conjugate_of(numbers.zw), factors.zw));
}

kernel void join_blocks(global const float2 *blocks, const Image input, const Image weights,
                        float4 sizes, int first_batch, int across, global const float4 *summary,
                        Sink sums)
{
    const int2 within = (int2)(get_global_id(0), get_global_id(1));
    if (any(within >= block_step(sizes)))
        return;
    blocks += get_global_id(2) * PLANES * plane_length(sizes) + place_in_plane(sizes, 1);
    float4 parts = (float4)(conjugate_of(blocks[0]),
                            IS_COLOR ? conjugate_of(blocks[plane_length(sizes)]) : (float2)(0));
    if (!is_grey(weights.format))
        parts.yw = 0;
    const int batch = first_batch + get_global_id(2);
    FOR_RUN (i, IS_COLOR ? 1 : 2) {
        const int2 at = within + block_origin(IS_COLOR ? batch : 2 * batch + i, across, sizes);
        if (is_inside(sums, at.x, at.y))
            emit(sums, at.x, at.y,
                 result_of(i ? parts.yyyy : parts, summary, input, weights, at.x, at.y));
    }
}

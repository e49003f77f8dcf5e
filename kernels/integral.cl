/* Integral images, in three launches that plan_integral() of nodes/filter/integral.h declares.
 *
 * The result is one pixel wider and higher than the image. At (x, y) it holds the sum of all that
 * is above and to the left: of levels (0..255, 0..65535) where the format has them, else of floats.
 *
 * Before including this file, define INTEGRAL_TYPE as what to add in: uint, ulong or float. The
 * result's format says what is stored: r32i a uint, rg32f a ulong, r32f a float. Whole sums wrap
 * around, which leaves a box's sum exact as long as that sum itself fits. */
#include "pixel.cl"

#define INTEGRAL_BAND 16    /* rows */
#define INTEGRAL_SEGMENT 16 /* work-items; a group has this many segments */

#define INTEGRAL_PASTE(a, b) a##b
#define INTEGRAL_JOIN(a, b) INTEGRAL_PASTE(a, b)
#define INTEGRAL_FOUR INTEGRAL_JOIN(INTEGRAL_TYPE, 4)

/* The sum of the pixels from (left, top) up to, but without, (right, bottom). */
#define INTEGRAL_BOX(type, sums, left, top, right, bottom)                                         \
    (ROW(type, sums, bottom)[right] - ROW(type, sums, bottom)[left] -                              \
     ROW(type, sums, top)[right] + ROW(type, sums, top)[left])

/* One channel of four pixels from `x` on, with zeros past the right edge. */
float4 integral_terms(Image image, int x, int y, int channel)
{
    Quad quad = read_pixels(image, x, y, 4);
    FOR_PIXELS (i, is_grey(image.format) ? 0 : 4) {
        const float2 pair = channel & 2 ? quad.at[i].zw : quad.at[i].xy;
        quad.at[i].x = channel & 1 ? pair.y : pair.x;
    }
    const float top = top_level(image.format);
    const float4 terms = top > 0 ? fma(greys_of(quad), top, WHOLE) - WHOLE : greys_of(quad);
    return x + (int4)(0, 1, 2, 3) < image.width ? terms : (float4)(0);
}

/* Adds the first `count` rows of a band to the sums of four columns. */
#define INTEGRAL_ADD_ROWS(columns, x, band, count)                                                 \
    UNROLL for (int row = 0; row < INTEGRAL_BAND; row++) if (row < (count))                        \
    {                                                                                              \
        const INTEGRAL_FOUR terms = INTEGRAL_JOIN(convert_, INTEGRAL_FOUR)(                        \
            integral_terms(image, x, (band)*INTEGRAL_BAND + row, channel));                        \
        columns += squared ? terms * terms : terms;                                                \
    }

kernel void integral_bands(const Image image, Image bands, int channel, bool squared)
{
    const int quad = get_global_id(0);
    const int band = get_global_id(1);
    if (4 * quad >= image.width || band >= bands.height)
        return;
    INTEGRAL_FOUR columns = 0;
    if ((band + 1) * INTEGRAL_BAND <= image.height)
        INTEGRAL_ADD_ROWS(columns, 4 * quad, band, INTEGRAL_BAND)
    vstore4(columns, quad, ROW(INTEGRAL_TYPE, bands, band));
}

/* Gives each band the sums of those above it. A group's rows each take a share of the bands. */
kernel void integral_above(const Image image, const Image bands, Image above)
{
    local INTEGRAL_TYPE shares[INTEGRAL_SEGMENT][INTEGRAL_SEGMENT];
    const int x = get_global_id(0);
    const int share = get_local_id(1);
    const int length = (bands.height + INTEGRAL_SEGMENT - 1) / INTEGRAL_SEGMENT;
    const int end = x < image.width ? min((share + 1) * length, bands.height) : 0;
    INTEGRAL_TYPE sum = 0;
    for (int band = share * length; band < end; band++)
        sum += ROW(INTEGRAL_TYPE, bands, band)[x];
    shares[share][get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    sum = 0;
    for (int earlier = 0; earlier < share; earlier++)
        sum += shares[earlier][get_local_id(0)];
    for (int band = share * length; band < end; band++) {
        ROW(INTEGRAL_TYPE, above, band)[x] = sum;
        sum += ROW(INTEGRAL_TYPE, bands, band)[x];
    }
}

/* A group makes one row: it completes the columns' sums, and adds them up from the left. */
kernel void integral_rows(const Image image, const Image above, Image sums, int channel,
                          bool squared)
{
    local INTEGRAL_TYPE quads[INTEGRAL_SEGMENT * INTEGRAL_SEGMENT], segments[INTEGRAL_SEGMENT];
    const int own = get_local_id(0);
    const int segment = own / INTEGRAL_SEGMENT;
    const int y = get_global_id(1);
    INTEGRAL_TYPE carry = 0;
    for (int start = 0; start < sums.width; start += 4 * INTEGRAL_SEGMENT * INTEGRAL_SEGMENT) {
        const int x = start + 4 * own;
        INTEGRAL_FOUR columns = 0;
        if (x < image.width) {
            columns = vload4(x / 4, ROW(INTEGRAL_TYPE, above, y / INTEGRAL_BAND));
            columns.y = x + 1 < image.width ? columns.y : 0;
            columns.z = x + 2 < image.width ? columns.z : 0;
            columns.w = x + 3 < image.width ? columns.w : 0;
            INTEGRAL_ADD_ROWS(columns, x, y / INTEGRAL_BAND, y % INTEGRAL_BAND)
        }
        columns.y += columns.x, columns.z += columns.y, columns.w += columns.z;
        quads[own] = columns.w;
        barrier(CLK_LOCAL_MEM_FENCE);

        INTEGRAL_TYPE left = 0;
        UNROLL for (int i = 0; i < INTEGRAL_SEGMENT - 1; i++) left +=
            i < own % INTEGRAL_SEGMENT ? quads[segment * INTEGRAL_SEGMENT + i] : 0;
        if (own % INTEGRAL_SEGMENT == INTEGRAL_SEGMENT - 1)
            segments[segment] = left + columns.w;
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLL for (int i = 0; i < INTEGRAL_SEGMENT; i++)
        {
            left += i == segment ? carry : 0;
            carry += segments[i];
        }
        const INTEGRAL_FOUR result = left + (INTEGRAL_FOUR)(0, columns.xyz);
        if (x < sums.width && sums.format == FORMAT_R32I)
            ROW(uint4, sums, y)[x / 4] = convert_uint4(result);
        if (x < sums.width && sums.format == FORMAT_R32F)
            ROW(float4, sums, y)[x / 4] = convert_float4(result);
        if (x < sums.width && sums.format == FORMAT_RG32F)
            ROW(ulong2, sums, y)[x / 2] = convert_ulong2(result.xy);
        if (x + 2 < sums.width && sums.format == FORMAT_RG32F)
            ROW(ulong2, sums, y)[x / 2 + 1] = convert_ulong2(result.zw);
    }
}

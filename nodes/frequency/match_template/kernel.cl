/* Every method follows from the windows' means and spreads, and from one correlation with the
 * template less its mean (Lewis, "Fast Normalized Cross-Correlation"). */
#include "constants.h"
#include "frequency/correlation.cl"
#include "windows.cl"

/* The correlation's rounding goes by the image's brightest parts. A window whose length, as a
 * vector, is below this share of their intensity would be scored by that rounding. */
#define FAINTEST 1e-4f

float4 result_of(float4 sums, global const float4 *summary, Image input, Image weights, int x,
                 int y)
{
    return pixel_from_float(inner_product(sums, 1));
}

/* The template is the middle of `picture`: all of it, unless that stands in for an unlinked one. */
kernel void weigh_template(const Image picture, Image weights, global float4 *summary)
{
    local float4 room[WEIGHING_GROUP];
    const int2 origin = (image_size(picture) - image_size(weights)) / 2;
    const float4 pivot = read_usable(picture, origin);
    float4 sum = 0;
    FOR_SHARE (index, area_of(weights))
        sum += read_usable(picture, origin + position_in(weights, index)) - pivot;
    const float4 mean = pivot + group_sum_float4(sum, room) / area_of(weights);

    float4 residue = 0, squares = 0;
    FOR_SHARE (index, area_of(weights)) {
        const int2 at = position_in(weights, index);
        const float4 weight = read_usable(picture, origin + at) - mean;
        write_pixel(weights, at.x, at.y, weight);
        residue += weight;
        squares += weight * weight;
    }
    residue = group_sum_float4(residue, room);
    squares = group_sum_float4(squares, room);
    if (get_local_id(0) == 0) {
        summary[TEMPLATE_MEAN] = mean;
        summary[TEMPLATE_RESIDUE] = residue;
        summary[TEMPLATE_SPREAD] = inner_product(squares, 1);
    }
}

/* `peak` becomes the highest mean square of a window's row. Positive floats sort as their bits. */
kernel void measure_rows(const Image input, const Image weights, Image means, Image spreads,
                         global int *peak)
{
    const int run = run_length(weights.width);
    const int x = get_global_id(0) * run;
    const int y = get_global_id(1);
    if (!is_inside(means, x, y))
        return;
    const Line line = {input, input, false, (int2)(x, y), weights.width, 1};
    Moments windows[WINDOW_RUN];
    measure_run(windows, line);
    if (run == WINDOW_RUN) {
        FOR_RUN (part, WINDOW_RUN / 4) {
            Quad mean, spread;
            FOR_RUN (i, 4) {
                mean.at[i] = windows[4 * part + i].mean;
                spread.at[i] = windows[4 * part + i].spread;
            }
            if (x + 4 * part < means.width) {
                write_pixels(means, x + 4 * part, y, 4, mean);
                write_pixels(spreads, x + 4 * part, y, 4, spread);
            }
        }
    } else {
        FOR_RUN (i, WINDOW_RUN)
            if (i < run && x + i < means.width) {
                write_pixel(means, x + i, y, windows[i].mean);
                write_pixel(spreads, x + i, y, windows[i].spread);
            }
    }
    float power = 0;
    FOR_RUN (i, WINDOW_RUN)
        if (i < run)
            power = fmax(power, inner_product(windows[i].mean, windows[i].mean) +
                                    windows[i].spread / weights.width);
    /* Few work-items get past a cheap look, and rounding up to a power of two lets fewer still. */
    const int rounded = as_int(power) | 0x007FFFFF;
    if (rounded > *peak)
        atomic_max(peak, rounded);
}

float score_of(int method, float product, Moments window, global const float4 *summary, float area,
               float faintest)
{
    const float4 mean = summary[TEMPLATE_MEAN];
    const float spread = summary[TEMPLATE_SPREAD].x;
    const float bound = sqrt(window.spread) * sqrt(spread);
    const float covariance =
        clamp(product - inner_product(window.mean, summary[TEMPLATE_RESIDUE]), -bound, bound);
    if (method == METHOD_CCOEFF)
        return covariance;
    if (method == METHOD_CCOEFF_NORMED)
        return window.spread > faintest && bound > 0 ? clamp(covariance / bound, -1.0f, 1.0f) : 0;

    const float energy = window.spread + area * inner_product(window.mean, window.mean);
    const float norm = sqrt(energy) * sqrt(spread + area * inner_product(mean, mean));
    const bool is_black = !(energy > faintest && norm > 0);
    if (method == METHOD_CCORR || method == METHOD_CCORR_NORMED) {
        const float sum = covariance + area * inner_product(window.mean, mean);
        return method == METHOD_CCORR ? sum : is_black ? 0 : clamp(sum / norm, -1.0f, 1.0f);
    }
    const float4 gap = window.mean - mean;
    const float sum =
        fmax(window.spread + spread - 2 * covariance, 0) + area * inner_product(gap, gap);
    return method == METHOD_SQDIFF ? sum : is_black ? 1 : fmin(sum / norm, 1);
}

kernel void score_windows(const Image products, const Image means, const Image spreads,
                          const Image weights, global const float4 *summary,
                          global const float *peak, int method, Sink output)
{
    const int run = run_length(weights.height);
    const int x = get_global_id(0);
    const int y = get_global_id(1) * run;
    if (!is_inside(output, x, y))
        return;
    const Line line = {means, spreads, true, (int2)(x, y), weights.height, weights.width};
    Moments windows[WINDOW_RUN];
    measure_run(windows, line);
    const float area = area_of(weights);
    FOR_RUN (i, WINDOW_RUN)
        if (i < run && y + i < output.height) {
            const float score = score_of(method, ROW(float, products, y + i)[x], windows[i],
                                         summary, area, FAINTEST * FAINTEST * *peak);
            emit(output, x, y + i, pixel_from_float(score));
        }
}

#include "frequency/correlation.cl"

/* Less alpha than this is the rounding of the DFT. */
#define FAINTEST_ALPHA 1e-5f

/* A blur mixes alpha too, and colour by its share of that. `sums.w` is of clearness. */
float4 blurred(float4 sums, float total)
{
    const float alpha = 1 - sums.w / total;
    if (fabs(alpha - 1) <= FAINTEST_ALPHA)
        return (float4)(sums.xyz, 1);
    return alpha > FAINTEST_ALPHA ? (float4)(sums.xyz / alpha, alpha) : 0;
}

/* Weights that are no blur keep the alpha of the pixel under their middle, and take its colour for
 * what is clear around it. `summary` is the weights' sum, and whether they are a blur. */
float4 result_of(float4 sums, global const float4 *summary, Image input, Image weights, int x,
                 int y)
{
    if (!IS_COLOR)
        return pixel_from_float(sums.x);
    if (WEIGHTING && summary->y)
        return blurred(sums, summary->x);
    const int2 middle = min((int2)(x, y) + image_size(weights) / 2, image_size(input) - 1);
    const float4 own = read_pixel(input, middle.x, middle.y);
    if (WEIGHTING && all(isfinite(own)))
        sums += sums.w * own;
    return (float4)(sums.xyz, own.w);
}

kernel void weigh_kernel(const Image kernel_, bool correlate, bool normalize_, Image weights,
                         global float4 *summary)
{
    local float2 room[WEIGHING_GROUP];
    float2 own = 0;
    FOR_SHARE (index, area_of(weights)) {
        const float weight =
            kernel_.is_linked ? read_usable(kernel_, position_in(weights, index)).x : 1;
        own += (float2)(fmax(weight, 0.0f), fmin(weight, 0.0f));
    }
    const float2 by_sign = group_sum_float2(own, room);
    const float sum = by_sign.x + by_sign.y;
    const float divisor = normalize_ && sum != 0 ? sum : 1;
    if (get_local_id(0) == 0)
        *summary = (float4)(sum / divisor, by_sign.x > 0 && by_sign.y == 0, 0, 0);
    FOR_SHARE (index, area_of(weights)) {
        const int2 at = position_in(weights, index);
        const int2 from = correlate ? at : image_size(weights) - 1 - at;
        const float weight = read_usable(kernel_, from).x / divisor;
        ROW(float, weights, at.y)[at.x] = kernel_.is_linked ? weight : 1;
    }
}

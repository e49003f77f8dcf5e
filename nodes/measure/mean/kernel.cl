/* Each tile sums squares about its own mean, and the tiles are joined as in Chan, Golub and
 * LeVeque, "Updating formulae and a pairwise algorithm for computing sample variances", 1979.
 * A plain sum of squares in floats would lose a faint texture on a bright ground. */
#include "alpha.cl"
#include "constants.h"
#include "survey.cl"

#if INPUT_CHANNELS == 1
typedef float Value;
#define VALUE_OF(pixel) (pixel).x
#define group_sum group_sum_float
#else
typedef float4 Value;
#define VALUE_OF(pixel) (pixel)
#define group_sum group_sum_float4
#endif

/* How much a pixel's colour counts, and how much its alpha does. */
float2 weights_of(float4 pixel, bool is_measured)
{
    const bool is_finite = top_level(INPUT_FORMAT) > 0 || all(isfinite(pixel));
    return is_measured && is_finite ? (float2)(WEIGHTING ? fmax(pixel.w, 0.0f) : 1, 1) : 0;
}

Value by_channel(float2 weights)
{
    return VALUE_OF(weights.xxxy);
}

Value divided(Value sum, float2 weights)
{
    return sum / fmax(by_channel(weights), FLT_MIN);
}

kernel void measure_moments(Source input, Source mask, global Moments *tiles)
{
    local Value room[SURVEY_GROUP];
    local float2 weight_room[SURVEY_GROUP];
    Value values[SURVEY_STEPS][4];
    float2 weights[SURVEY_STEPS][4];
    Value sum = 0;
    float2 total = 0;
    FOR_SURVEY (step) {
        const Sighting seen = survey_masked(input, mask, step);
        FOR_PIXELS (i, 4) {
            const float2 weight = weights[step][i] = weights_of(seen.pixels.at[i], seen.counts[i]);
            values[step][i] = weight.y > 0 ? VALUE_OF(seen.pixels.at[i]) : (Value)(0);
            sum = fma(values[step][i], by_channel(weight), sum);
            total += weight;
        }
    }
    total = group_sum_float2(total, weight_room);
    const Value mean = divided(group_sum(sum, room), total);

    Value squares = 0;
    FOR_SURVEY (step) {
        FOR_PIXELS (i, 4) {
            const Value offset = values[step][i] - mean;
            squares = fma(offset * by_channel(weights[step][i]), offset, squares);
        }
    }
    squares = group_sum(squares, room);
    if (place_in_group() == 0) {
        const Moments moments = {(float4)(mean), (float4)(squares), total};
        tiles[survey_tile()] = moments;
    }
}

kernel void join_moments(global const Moments *tiles, int tile_count, global float4 *mean,
                         global float4 *deviation, global float *luminance_)
{
    local Value room[SURVEY_GROUP];
    local float2 weight_room[SURVEY_GROUP];
    Value sum = 0;
    float2 total = 0;
    for (int i = place_in_group(); i < tile_count; i += SURVEY_GROUP) {
        sum += VALUE_OF(tiles[i].mean) * by_channel(tiles[i].weights);
        total += tiles[i].weights;
    }
    total = group_sum_float2(total, weight_room);
    const Value overall = divided(group_sum(sum, room), total);

    Value squares = 0;
    for (int i = place_in_group(); i < tile_count; i += SURVEY_GROUP) {
        const Value offset = VALUE_OF(tiles[i].mean) - overall;
        squares += VALUE_OF(tiles[i].squares) + offset * by_channel(tiles[i].weights) * offset;
    }
    squares = group_sum(squares, room);
    if (place_in_group() > 0)
        return;
    *mean = (float4)(overall);
    *deviation = (float4)(sqrt(divided(squares, total)));
    *luminance_ = INPUT_CHANNELS == 4 ? luminance(*mean) : (*mean).x;
    if (INPUT_CHANNELS == 1) {
        (*mean).w = total.y > 0;
        (*deviation).w = 0;
    }
}

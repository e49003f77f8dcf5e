/* Each tile sums squares about its own mean, and the tiles are joined as in Chan, Golub and
 * LeVeque, "Updating formulae and a pairwise algorithm for computing sample variances", 1979.
 * A plain sum of squares in floats would lose a faint texture on a bright ground. */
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

kernel void measure_moments(Source input, Source mask, global Moments *tiles)
{
    local Value room[SURVEY_GROUP];
    local int count_room[SURVEY_GROUP];
    Sighting seen[SURVEY_STEPS];
    Value sum = 0;
    int count = 0;
    FOR_SURVEY (step) {
        seen[step] = survey_masked(input, mask, step);
        FOR_PIXELS (i, 4) {
            sum += seen[step].counts[i] ? VALUE_OF(seen[step].pixels.at[i]) : (Value)(0);
            count += seen[step].counts[i];
        }
    }
    count = group_sum_int(count, count_room);
    const Value mean = group_sum(sum, room) / max(count, 1);

    Value squares = 0;
    FOR_SURVEY (step) {
        FOR_PIXELS (i, 4) {
            const Value offset = VALUE_OF(seen[step].pixels.at[i]) - mean;
            squares = seen[step].counts[i] ? fma(offset, offset, squares) : squares;
        }
    }
    squares = group_sum(squares, room);
    if (place_in_group() == 0) {
        const Moments moments = {(float4)(mean), (float4)(squares), count};
        tiles[survey_tile()] = moments;
    }
}

kernel void join_moments(global const Moments *tiles, int tile_count, global float4 *mean,
                         global float4 *deviation, global float *luminance_)
{
    local Value room[SURVEY_GROUP];
    local int count_room[SURVEY_GROUP];
    Value sum = 0;
    int count = 0;
    for (int i = place_in_group(); i < tile_count; i += SURVEY_GROUP) {
        sum += VALUE_OF(tiles[i].mean) * tiles[i].count;
        count += tiles[i].count;
    }
    count = group_sum_int(count, count_room);
    const Value overall = group_sum(sum, room) / max(count, 1);

    Value squares = 0;
    for (int i = place_in_group(); i < tile_count; i += SURVEY_GROUP) {
        const Value offset = VALUE_OF(tiles[i].mean) - overall;
        squares += VALUE_OF(tiles[i].squares) + offset * offset * tiles[i].count;
    }
    squares = group_sum(squares, room);
    if (place_in_group() > 0)
        return;
    *mean = (float4)(overall);
    *deviation = (float4)(sqrt(squares / max(count, 1)));
    *luminance_ = INPUT_CHANNELS == 4 ? luminance(*mean) : (*mean).x;
    if (INPUT_CHANNELS == 1) {
        (*mean).w = count > 0;
        (*deviation).w = 0;
    }
}

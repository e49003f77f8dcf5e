/* A pixel's value and place make one candidate, so that the best is the first of the highest. The
 * lowest is the highest of the negatives. */
#include "survey.cl"
#include "top_k.cl"

#define NO_KEY 0ul

/* For the minimum and the maximum. Both sums turn -0 into 0. */
ulong2 keys_of(float value, uint id)
{
    return (ulong2)(candidate_of(0 - value, id), candidate_of(0 + value, id));
}

float value_in(ulong key)
{
    return key == NO_KEY ? 0 : candidate_score(key);
}

float2 place_in(ulong key)
{
    return key == NO_KEY ? (float2)(-1) : convert_float2(candidate_position(key));
}

DEFINE_REDUCTION(group_best_keys, ulong2, max)

kernel void find_extremes(Source input, Source mask, global ulong2 *tiles)
{
    local ulong2 room[SURVEY_GROUP];
    ulong2 keys = NO_KEY;
    FOR_SURVEY (step) {
        const Sighting seen = survey_masked(input, mask, step);
        FOR_PIXELS (i, 4) {
            const float value = seen.pixels.at[i].x;
            if (seen.counts[i] && isfinite(value))
                keys = max(keys, keys_of(value, position_id(seen.place.x + i, seen.place.y)));
        }
    }
    keys = group_best_keys(keys, room);
    if (place_in_group() == 0)
        tiles[survey_tile()] = keys;
}

kernel void join_extremes(global const ulong2 *tiles, int tile_count, global float *minimum,
                          global float *maximum, global float2 *minimum_location,
                          global float2 *maximum_location)
{
    local ulong2 room[SURVEY_GROUP];
    ulong2 keys = NO_KEY;
    for (int i = place_in_group(); i < tile_count; i += SURVEY_GROUP)
        keys = max(keys, tiles[i]);
    keys = group_best_keys(keys, room);
    if (place_in_group() > 0)
        return;
    *minimum = 0 - value_in(keys.x);
    *maximum = value_in(keys.y);
    *minimum_location = place_in(keys.x);
    *maximum_location = place_in(keys.y);
}

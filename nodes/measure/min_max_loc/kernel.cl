/* A pixel's value and place make one key, so that the least key is the first of the lowest. The
 * highest is the lowest of the negatives. */
#include "survey.cl"

#define NO_KEY ULONG_MAX

/* Makes a float's bits sort as the float does. It is its own inverse. */
int sortable(int bits)
{
    return bits < 0 ? bits ^ INT_MAX : bits;
}

ulong key_of(float value, int x, int y)
{
    const int bits = value == 0 ? 0 : as_int(value);
    return upsample((uint)(sortable(bits) ^ INT_MIN), (uint)(y << 16 | x));
}

float value_in(ulong key)
{
    return key == NO_KEY ? 0 : as_float(sortable((int)(key >> 32) ^ INT_MIN));
}

float2 place_in(ulong key)
{
    return key == NO_KEY ? (float2)(-1) : (float2)(key & 0xFFFF, key >> 16 & 0xFFFF);
}

DEFINE_REDUCTION(group_least_keys, ulong2, min)

kernel void find_extremes(Source input, Source mask, global ulong2 *tiles)
{
    local ulong2 room[SURVEY_GROUP];
    ulong2 keys = NO_KEY;
    FOR_SURVEY (step) {
        const Sighting seen = survey_masked(input, mask, step);
        FOR_PIXELS (i, 4) {
            const float value = seen.pixels.at[i].x;
            const int x = seen.place.x + i;
            if (seen.counts[i] && !isnan(value))
                keys = min(keys, (ulong2)(key_of(value, x, seen.place.y),
                                          key_of(-value, x, seen.place.y)));
        }
    }
    keys = group_least_keys(keys, room);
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
        keys = min(keys, tiles[i]);
    keys = group_least_keys(keys, room);
    if (place_in_group() > 0)
        return;
    *minimum = value_in(keys.x);
    *maximum = 0 - value_in(keys.y);
    *minimum_location = place_in(keys.x);
    *maximum_location = place_in(keys.y);
}

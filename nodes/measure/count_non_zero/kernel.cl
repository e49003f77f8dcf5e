#include "survey.cl"

/* Counts come in pairs: the pixels that are not zero, and all. */
DEFINE_REDUCTION(group_sum_pairs, int2, REDUCE_ADD)

kernel void count_pixels(Source input, Source mask, global int2 *tiles)
{
    local int2 room[SURVEY_GROUP];
    int2 counts = 0;
    FOR_SURVEY (step) {
        const Sighting seen = survey_masked(input, mask, step);
        FOR_PIXELS (i, 4)
            if (seen.counts[i])
                counts += (int2)(any(seen.pixels.at[i].xyz != 0), 1);
    }
    counts = group_sum_pairs(counts, room);
    if (place_in_group() == 0)
        tiles[survey_tile()] = counts;
}

kernel void join_counts(global const int2 *tiles, int tile_count, global int *count,
                        global float *share)
{
    local int2 room[SURVEY_GROUP];
    int2 counts = 0;
    for (int i = place_in_group(); i < tile_count; i += SURVEY_GROUP)
        counts += tiles[i];
    counts = group_sum_pairs(counts, room);
    if (place_in_group() > 0)
        return;
    *count = counts.x;
    *share = (float)counts.x / max(counts.y, 1);
}

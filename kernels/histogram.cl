/* Histograms. Each work-group counts in local memory, and adds its bins to the total once.
 *
 * plan_level_counts() in nodes/measure/survey.h launches count_levels. */
#include "survey.cl"

#define LEVELS 256

/* Every work-item must call these two. */
void clear_bins(local int *bins, int count)
{
    FOR_SHARE (i, count)
        bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

void add_bins(global int *total, local const int *bins, int count)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE (i, count)
        if (bins[i])
            atomic_add(&total[i], bins[i]);
}

/* The pixel's grey or luminance, as 0..255. */
int level_of(float4 pixel, int format)
{
    return to_levels(is_grey(format) ? pixel.x : luminance(pixel), LEVELS - 1).x % LEVELS;
}

/* Gives a pixel another level. Moving all channels alike leaves the chroma as it was. */
float4 with_level(float4 pixel, float level, int format)
{
    const float change = (level - level_of(pixel, format)) * (1.0f / (LEVELS - 1));
    return (float4)(pixel.xyz + change, pixel.w);
}

kernel void count_levels(Source input, Source mask, global int *counts)
{
    local int bins[LEVELS];
    clear_bins(bins, LEVELS);
    Sighting seen[SURVEY_STEPS];
    FOR_SURVEY (step) {
        seen[step] = survey_masked(input, mask, step);
    }
    FOR_SURVEY (step) {
        FOR_PIXELS (i, 4)
            if (seen[step].counts[i])
                atomic_inc(&bins[level_of(seen[step].pixels.at[i], input.format)]);
    }
    add_bins(counts, bins, LEVELS);
}

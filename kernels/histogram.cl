/* Histograms. Each work-group counts in local memory, and adds its bins to the total once.
 *
 * plan_level_counts() in nodes/common/measure/survey.h launches count_levels. */
#include "measure/constants.h"
#include "survey.cl"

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

float brightness_of(float4 pixel, int format)
{
    return is_grey(format) ? pixel.x : luminance(pixel);
}

/* The pixel's grey or luminance, as 0..255. */
int level_of(float4 pixel, int format)
{
    return to_levels(brightness_of(pixel, format), LEVELS - 1).x % LEVELS;
}

/* A deeper pixel counts as it would after a conversion. */
float4 in_eight_bits(float4 pixel, int format)
{
    return top_level(format) == 255 ? pixel : as_stored(FORMAT_RGBA8, clamp(pixel, 0.0f, 1.0f));
}

/* As black or white, one stray pixel could move a threshold or a table for all the others. */
bool has_level(float4 pixel, int format)
{
    return top_level(format) > 0 || isfinite(brightness_of(pixel, format));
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
        FOR_PIXELS (i, 4) {
            const float4 pixel = seen[step].pixels.at[i];
            if (seen[step].counts[i] && has_level(pixel, input.format))
                atomic_inc(&bins[level_of(in_eight_bits(pixel, input.format), input.format)]);
        }
    }
    add_bins(counts, bins, LEVELS);
}

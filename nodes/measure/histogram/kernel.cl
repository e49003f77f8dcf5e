#include "histogram.cl"

#define MAX_BINS 1024

/* -1 for a value outside the range. Levels are shared out in whole numbers, so that each of 256
 * bins gets exactly one level of an 8-bit image. */
int bin_of(float value, float lower, float upper, int bins)
{
    const float top = top_level(INPUT_FORMAT);
    if (top > 0) {
        const uint4 levels = to_levels((float4)(value, lower, upper, 0), top);
        const uint span = max(levels.z, levels.y) - levels.y + 1;
        const bool is_in_range =
            levels.x >= levels.y && levels.x <= levels.z && lower <= 1 && upper >= 0;
        return is_in_range ? (levels.x - levels.y) * bins / span : -1;
    }
    const float place = (value - lower) * (bins / (upper - lower));
    return value >= lower && value <= upper ? (int)fmin(fmax(place, 0.0f), bins - 1.0f) : -1;
}

kernel void count_bins(Source input, Source mask, global int *counts, int bins, float lower,
                       float upper)
{
    local int tally[MAX_BINS * INPUT_CHANNELS];
    clear_bins(tally, bins * INPUT_CHANNELS);
    Sighting seen[SURVEY_STEPS];
    FOR_SURVEY (step) {
        seen[step] = survey_masked(input, mask, step);
    }
    FOR_SURVEY (step) {
        FOR_PIXELS (i, 4) {
            const float4 pixel = seen[step].pixels.at[i];
            const float values[] = {pixel.x, pixel.y, pixel.z, pixel.w};
            FOR_PIXELS (channel, INPUT_CHANNELS) {
                const int bin = bin_of(values[channel], lower, upper, bins);
                if (seen[step].counts[i] && bin >= 0)
                    atomic_inc(&tally[channel * bins + bin]);
            }
        }
    }
    add_bins(counts, tally, bins * INPUT_CHANNELS);
}

kernel void write_histogram(global const int *counts, Matrix histogram)
{
    const int bin = get_global_id(0);
    if (bin < histogram.rows)
        for (int channel = 0; channel < INPUT_CHANNELS; channel++)
            ROW(float, histogram, bin)[channel] = counts[channel * histogram.rows + bin];
}

#include "histogram.cl"
#include "scan.cl"

/* Each group makes the table for itself, a level to a work-item, which costs less than a launch. */
kernel void equalize(Source input, global const int *counts, Sink output)
{
    local int room[SCAN_SPACE];
    local float table[LEVELS];
    const int own = place_in_group();
    const Scan scan = group_scan(counts[own], room);
    const int up_to_own = scan.before + counts[own];
    /* The darkest level that occurs becomes black, however common it is. */
    const int darkest = group_min_int(up_to_own ? up_to_own : scan.total, room);
    const float share = (float)max(up_to_own - darkest, 0) / (scan.total - darkest);
    table[own] = scan.total > darkest ? rint(share * (LEVELS - 1)) : own;
    barrier(CLK_LOCAL_MEM_FENCE);

    Sighting seen[SURVEY_STEPS];
    FOR_SURVEY (step) {
        seen[step] = survey(input, step);
    }
    FOR_SURVEY (step) {
        Quad pixels = seen[step].pixels;
        FOR_PIXELS (i, 4) {
            const float4 pixel = in_eight_bits(pixels.at[i], INPUT_FORMAT);
            pixels.at[i] = with_level(pixel, table[level_of(pixel, INPUT_FORMAT)], INPUT_FORMAT);
        }
        if (seen[step].counts[0])
            emit_quad(output, seen[step].place.x, seen[step].place.y, pixels);
    }
}

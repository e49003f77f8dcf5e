#include "survey.cl"

/* A float4 of norms holds the minimum, the maximum, the sum of magnitudes and that of squares. */
#define NO_NORMS ((float4)(INFINITY, -INFINITY, 0, 0))

float4 join(float4 a, float4 b)
{
    return (float4)(fmin(a.x, b.x), fmax(a.y, b.y), a.zw + b.zw);
}

DEFINE_REDUCTION(group_join, float4, join)

/* One infinite pixel would leave nothing of the others. */
float4 norms_of(float value)
{
    return isfinite(value) ? (float4)(value, value, fabs(value), value * value) : NO_NORMS;
}

kernel void measure_norms(Source input, Source mask, global float4 *tiles)
{
    local float4 room[SURVEY_GROUP];
    float4 norms = NO_NORMS;
    FOR_SURVEY (step) {
        const Sighting seen = survey_masked(input, mask, step);
        FOR_PIXELS (i, 4) {
            const float values[] = {seen.pixels.at[i].x, seen.pixels.at[i].y, seen.pixels.at[i].z};
            FOR_PIXELS (channel, min(INPUT_CHANNELS, 3))
                norms = seen.counts[i] ? join(norms, norms_of(values[channel])) : norms;
        }
    }
    norms = group_join(norms, room);
    if (place_in_group() == 0)
        tiles[survey_tile()] = norms;
}

/* `mapping` is an intensity, the gain about it, and what it becomes. */
kernel void choose_mapping(global const float4 *tiles, int tile_count, int norm, float lower,
                           float upper, global float4 *mapping)
{
    local float4 room[SURVEY_GROUP];
    float4 norms = NO_NORMS;
    for (int i = place_in_group(); i < tile_count; i += SURVEY_GROUP)
        norms = join(norms, tiles[i]);
    norms = group_join(norms, room);
    if (place_in_group() > 0)
        return;
    const float size = norm == NORM_MIN_MAX ? norms.y - norms.x
                       : norm == NORM_L1    ? norms.z
                       : norm == NORM_L2    ? sqrt(norms.w)
                                            : fmax(-norms.x, norms.y);
    const float base = norm == NORM_MIN_MAX ? lower : 0;
    const float origin = norm == NORM_MIN_MAX ? norms.x : 0;
    *mapping =
        size > 0 ? (float4)(origin, (upper - base) / size, base, 0) : (float4)(0, 0, base, 0);
}

kernel void apply_mapping(Source input, global const float4 *mapping, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const float4 map = *mapping;
    Quad pixels = fetch_quad(input, x, y);
    FOR_PIXELS (i, 4)
        pixels.at[i].xyz = fma(pixels.at[i].xyz - map.x, map.y, map.z);
    emit_quad(output, x, y, pixels);
}

/* Otsu, "A threshold selection method from gray-level histograms", 1979. */
#include "histogram.cl"
#include "top_k.cl"

/* One work-item for each level. */
kernel void choose_threshold(global const int *counts, global float *threshold)
{
    local int bins[LEVELS];
    local ulong room[LEVELS];
    const int own = get_local_id(0);
    bins[own] = counts[own];
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Of the dark class, then the bright. */
    uint2 count = 0;
    ulong2 sum = 0;
    for (uint level = 0; level < LEVELS; level++) {
        const uint2 added = level <= own ? (uint2)(bins[level], 0) : (uint2)(0, bins[level]);
        count += added;
        sum += convert_ulong2(added) * level;
    }
    const float2 means = convert_float2(sum) / convert_float2(max(count, 1u));
    const float gap = means.y - means.x;
    const float between = (float)count.x * count.y * gap * gap;

    /* Of equals, the lowest level wins. */
    const ulong best = group_max_ulong(candidate_of(between, own), room);
    const uint level = candidate_id(best);
    /* A finer image's level reaches half a step further. */
    const float reach = INPUT_FORMAT == FORMAT_R8 || candidate_score(best) == 0 ? 0 : 0.5f;
    if (own == 0)
        *threshold = (level + reach) * (1.0f / (LEVELS - 1));
}

#include "reduce.cl"
#include "top_k.cl"

#define GROUP 256 /* as in the manifest */
/* Sums are scaled down by this, so that the mean of the largest floats is still right. */
#define HEADROOM 0x1p32f

/* x, y and 1, or nothing for a record with no finite position. */
float3 share_of_center(LIST_RECORD item)
{
#if defined(LIST_HAS_X) && defined(LIST_HAS_Y)
    const float2 place = (float2)(item.x, item.y);
    if (all(isfinite(place)))
        return (float3)(place, 1);
#endif
    return 0;
}

float finite_part(float number)
{
    return clamp(number, -FLT_MAX, FLT_MAX);
}

kernel void summarize(const List list, float a, float b, float c, float d, global float *least,
                      global float *greatest, global float *mean, global float *sum,
                      global int *count, global int *least_index, global int *greatest_index,
                      global float2 *center)
{
    local ulong extremes[GROUP];
    local float4 sums[GROUP];
    const int records = *list.count;
    ulong lowest = 0, highest = 0;
    float4 total = 0;
    FOR_ROW_SHARE (i, records, GROUP) {
        const LIST_RECORD item = list.items[i];
        const float value = EXPRESSION(item, i);
        /* Both forms turn -0 into 0, so that the two are equals. */
        lowest = max(lowest, candidate_of(0 - value, i));
        highest = max(highest, candidate_of(0 + value, i));
        total += (float4)(share_of_center(item), value) * (1 / HEADROOM);
    }
    lowest = group_max_ulong(lowest, extremes);
    highest = group_max_ulong(highest, extremes);
    total = group_sum_float4(total, sums);
    if (get_local_id(0) == 0) {
        *count = records;
        *least = records ? 0 - candidate_score(lowest) : 0;
        *greatest = records ? candidate_score(highest) : 0;
        *least_index = records ? candidate_id(lowest) : 0;
        *greatest_index = records ? candidate_id(highest) : 0;
        *sum = finite_part(total.w * HEADROOM);
        *mean = clamp(total.w / max(records, 1) * HEADROOM, *least, *greatest);
        *center = total.z > 0 ? total.xy / total.z : 0;
    }
}

#include "boxes/box.cl"
#include "top_k.cl"

/* The greater key comes first, and no two are equal. The sum turns -0 into 0. */
ulong key_of(float score, int index)
{
    return candidate_of(isfinite(score) ? 0 + score : -INFINITY, index);
}

kernel void rank_by_counting(const List boxes_in, int max_count, global ulong *best)
{
    const int own = get_global_id(0);
    const int count = *boxes_in.count;
    if (own >= count)
        return;
    const ulong key = key_of(boxes_in.items[own].score, own);
    int rank = 0;
    for (int other = 0; other < count; other++)
        rank += key_of(boxes_in.items[other].score, other) > key;
    if (rank < max_count)
        best[rank] = key;
}

kernel void list_keys(const List boxes_in, global ulong *candidates, global int *candidate_count)
{
    const int own = get_global_id(0);
    if (own < *boxes_in.count)
        candidates[own] = key_of(boxes_in.items[own].score, own);
    if (own == 0)
        *candidate_count = *boxes_in.count;
}

/* The boxes by rank. A work-item looks after one in each batch of TOP_K_GROUP, and has a bit for
 * each that is still open: neither kept nor dropped. So there can be 32 batches. */
typedef struct {
    global float4 *bounds;
    global int *classes;
    int count;
} Ranked;

int rank_in(int batch)
{
    return batch * TOP_K_GROUP + get_local_id(0);
}

uint gather_ranked(Ranked ranked, BOXES_LIST boxes, global const ulong *best, bool by_class)
{
    uint open = 0;
    for (int batch = 0; batch * TOP_K_GROUP < ranked.count; batch++) {
        const int rank = rank_in(batch);
        if (rank < ranked.count) {
            const BOXES_RECORD item = boxes.items[candidate_id(best[rank])];
            ranked.bounds[rank] = item.bounds;
            ranked.classes[rank] = by_class ? CLASS_OF(item) : 0;
            open |= (uint)is_sound_box(item.bounds, item.score) << batch;
        }
    }
    return open;
}

/* Closes the leader, and all that overlap it. */
uint close_around(Ranked ranked, int leader, uint open, float max_overlap)
{
    const float4 bounds = ranked.bounds[leader];
    const int class = ranked.classes[leader];
    for (int batch = leader / TOP_K_GROUP; batch * TOP_K_GROUP < ranked.count; batch++) {
        const int rank = rank_in(batch);
        if (open >> batch & 1 &&
            (rank == leader || (ranked.classes[rank] == class &&
                                overlap_of(bounds, ranked.bounds[rank]) > max_overlap)))
            open ^= 1u << batch;
    }
    return open;
}

/* The best rank that is open in the whole group, or INT_MAX. */
int first_open(uint open, local int *shared)
{
    if (get_local_id(0) == 0)
        *shared = INT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (open)
        atomic_min(shared, rank_in(popcount(~open & (open - 1))));
    barrier(CLK_LOCAL_MEM_FENCE);
    const int first = *shared;
    barrier(CLK_LOCAL_MEM_FENCE);
    return first;
}

/* One group takes a round for each box that it keeps. */
kernel void suppress(const List boxes_in, global const ulong *best, float max_overlap,
                     bool by_class, int max_count, global float4 *bounds, global int *classes,
                     global int *kept, List boxes_out)
{
    local int shared;
    const Ranked ranked = {bounds, classes, min(*boxes_in.count, max_count)};
    uint open = gather_ranked(ranked, boxes_in, best, by_class);
    barrier(CLK_GLOBAL_MEM_FENCE);
    int count = 0;
    for (;; count++) {
        const int leader = first_open(open, &shared);
        if (leader == INT_MAX)
            break;
        open = close_around(ranked, leader, open, max_overlap);
        if (get_local_id(0) == 0)
            kept[count] = leader;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_ROW_SHARE (i, count, TOP_K_GROUP)
        boxes_out.items[i] = boxes_in.items[candidate_id(best[kept[i]])];
    if (get_local_id(0) == 0) {
        *boxes_out.count = count;
        *boxes_out.found = count + *boxes_in.count - ranked.count;
    }
}

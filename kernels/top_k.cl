/* The best N of many candidates, best first, in an order that repeats. top_k.h plans it.
 *
 * A candidate is a score and an id of its own, such as its position; of equal scores the lower id
 * wins. A node's first kernel adds them in any order:
 *
 *     kernel void find(..., global ulong *candidates, global int *candidate_count)
 *         candidates[atomic_inc(candidate_count)] = candidate_of(score, position_id(x, y));
 *
 * Where there are many, reserve_candidates() is faster. A later kernel takes `global const ulong
 * *best`, of which the first min(*candidate_count, N) are filled.
 *
 * Several sets can be ranked side by side. Set s has candidate_count[s] candidates from
 * candidates[s * candidate_room], and its result starts at best[s * N]. */
#include "group.cl"
#include "top_k_constants.h"
#include "types.cl"

#define TOP_K_SEARCHES 8

/* The better of two candidates is the greater number. The score must not be NaN. */
ulong candidate_of(float score, uint id)
{
    const uint bits = as_uint(score);
    return upsample(bits >> 31 ? ~bits : bits | 0x80000000u, ~id);
}

float candidate_score(ulong candidate)
{
    const uint bits = candidate >> 32;
    return as_float(bits >> 31 ? bits & 0x7FFFFFFFu : ~bits);
}

uint candidate_id(ulong candidate)
{
    return ~(uint)candidate;
}

/* Ids in reading order. */
uint position_id(int x, int y)
{
    return y << 16 | x;
}

int2 candidate_position(ulong candidate)
{
    return (int2)(candidate_id(candidate) & 0xFFFF, candidate_id(candidate) >> 16);
}

/* The first of `amount` places for this work-item, at one global atomic for the whole group. Every
 * work-item calls it, at most once in a kernel, with a `local int` of that kernel. */
int reserve_candidates(int amount, global int *candidate_count, local int *shared)
{
    const bool leads = get_local_id(0) == 0 && get_local_id(1) == 0;
    if (leads)
        *shared = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int within = amount ? atomic_add(shared, amount) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (leads && *shared)
        *shared = atomic_add(candidate_count, *shared);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *shared + within;
}

/* One step of Batcher's bitonic sort, in the form whose comparisons all point the same way. */
void top_k_exchange(local ulong *run, int length, int span, bool is_mirrored)
{
    FOR_ROW_SHARE (pair, length / 2, TOP_K_GROUP) {
        const int first = 2 * pair - (pair & (span - 1));
        const int second = first ^ (is_mirrored ? 2 * span - 1 : span);
        const ulong a = run[first];
        const ulong b = run[second];
        run[first] = max(a, b);
        run[second] = min(a, b);
    }
}

/* Sorts each run in place, and fills the last one up with zeros. */
kernel void top_k_sort(global ulong *candidates, global const int *candidate_count,
                       int candidate_room)
{
    local ulong run[TOP_K_RUN];
    const int count = min(candidate_count[get_group_id(1)], candidate_room);
    global ulong *set = candidates + get_group_id(1) * candidate_room;
    for (int start = get_group_id(0) * TOP_K_RUN; start < count;
         start += get_num_groups(0) * TOP_K_RUN) {
        const int length = min(TOP_K_RUN, 2 << (31 - clz((count - start - 1) | 1)));
        FOR_ROW_SHARE (i, TOP_K_RUN, TOP_K_GROUP)
            run[i] = start + i < count ? set[start + i] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int sorted = 1; sorted < length; sorted *= 2)
            for (int span = sorted; span > 0; span /= 2) {
                top_k_exchange(run, length, span, span == sorted);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        FOR_ROW_SHARE (i, TOP_K_RUN, TOP_K_GROUP)
            set[start + i] = run[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/* How many are better in the runs from `first` on. The binary searches go in step, so that their
 * loads overlap. */
int top_k_count_better(global const ulong *set, int first, int runs, ulong candidate)
{
    int at[TOP_K_SEARCHES];
    UNROLL for (int i = 0; i < TOP_K_SEARCHES; i++) at[i] = min(first + i, runs - 1) * TOP_K_RUN;
    for (int step = TOP_K_RUN / 2; step > 0; step /= 2) {
        UNROLL for (int i = 0; i < TOP_K_SEARCHES; i++)
        {
            at[i] += set[at[i] + step - 1] > candidate ? step : 0;
        }
    }
    int better = 0;
    UNROLL for (int i = 0; i < TOP_K_SEARCHES; i++)
    {
        better += first + i < runs ? at[i] % TOP_K_RUN + (set[at[i]] > candidate) : 0;
    }
    return better;
}

/* A candidate's place is the number of better ones. Most are out after the first few runs. */
kernel void top_k_rank(global const ulong *candidates, global const int *candidate_count,
                       int candidate_room, global ulong *best, int best_room)
{
    const int count = min(candidate_count[get_group_id(1)], candidate_room);
    const int runs = (count + TOP_K_RUN - 1) / TOP_K_RUN;
    global const ulong *set = candidates + get_group_id(1) * candidate_room;
    for (int index = get_global_id(0); index < count; index += get_global_size(0)) {
        const ulong candidate = set[index];
        int rank = index % TOP_K_RUN < best_room ? 0 : best_room;
        for (int first = 0; first < runs && rank < best_room; first += TOP_K_SEARCHES)
            rank += top_k_count_better(set, first, runs, candidate);
        if (rank < best_room)
            best[get_group_id(1) * best_room + rank] = candidate;
    }
}

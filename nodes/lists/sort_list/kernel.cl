#include "top_k.cl"

/* The greater key comes first, and no two are equal. Both forms turn -0 into 0. */
ulong key_of(float value, int index, bool descending)
{
    return candidate_of(descending ? 0 + value : 0 - value, index);
}

/* A record's place is the number of greater keys. Each group works out all keys for itself. */
kernel void sort_by_counting(const List list_in, bool descending, float a, float b, float c,
                             float d, List list_out)
{
    local ulong keys[TOP_K_GROUP];
    const int count = *list_in.count;
    const int own = get_global_id(0);
    const int compared = (int)get_group_id(0) * TOP_K_GROUP < count ? count : 0;
    const ulong key = own < count ? key_of(BY(list_in.items[own], own), own, descending) : 0;
    int place = 0;
    for (int first = 0; first < compared; first += TOP_K_GROUP) {
        const int other = first + get_local_id(0);
        keys[get_local_id(0)] =
            other < count ? key_of(BY(list_in.items[other], other), other, descending) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TOP_K_GROUP; i++)
            place += keys[i] > key;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (own < count)
        list_out.items[place] = list_in.items[own];
    if (own == 0)
        *list_out.count = *list_out.found = count;
}

kernel void list_keys(const List list_in, bool descending, float a, float b, float c, float d,
                      global ulong *candidates, global int *candidate_count)
{
    for (int i = get_global_id(0); i < *list_in.count; i += get_global_size(0))
        candidates[i] = key_of(BY(list_in.items[i], i), i, descending);
    if (get_global_id(0) == 0)
        *candidate_count = *list_in.count;
}

kernel void gather_records(const List list_in, global const ulong *best, List list_out)
{
    for (int i = get_global_id(0); i < *list_in.count; i += get_global_size(0))
        list_out.items[i] = list_in.items[candidate_id(best[i])];
    if (get_global_id(0) == 0)
        *list_out.count = *list_out.found = *list_in.count;
}

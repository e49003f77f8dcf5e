/* Sums and extremes over a work-group of any shape, in an order that repeats.
 *
 *     local float room[GROUP_SIZE];
 *     const float total = group_sum_float(own, room);
 *
 * Every work-item must make the call, and every one gets the result. `room` has a place for each,
 * and is free again afterwards. */
#include "group.cl"

#define REDUCE_LANES 16

/* Two short serial steps need three barriers, where a tree needs one for each level. */
#define DEFINE_REDUCTION(name, Type, combine)                                                      \
    INLINE Type name(Type value, local Type *room)                                                 \
    {                                                                                              \
        const int own = place_in_group();                                                          \
        room[own] = value;                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (own < REDUCE_LANES) {                                                                  \
            for (int i = own + REDUCE_LANES; i < items_in_group(); i += REDUCE_LANES)              \
                value = combine(value, room[i]);                                                   \
            room[own] = value;                                                                     \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        value = room[0];                                                                           \
        for (int i = 1; i < min(REDUCE_LANES, items_in_group()); i++)                              \
            value = combine(value, room[i]);                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }

#define REDUCE_ADD(a, b) ((a) + (b))

DEFINE_REDUCTION(group_sum_int, int, REDUCE_ADD)
DEFINE_REDUCTION(group_sum_float, float, REDUCE_ADD)
DEFINE_REDUCTION(group_sum_float2, float2, REDUCE_ADD)
DEFINE_REDUCTION(group_sum_float4, float4, REDUCE_ADD)

DEFINE_REDUCTION(group_min_int, int, min)
DEFINE_REDUCTION(group_max_int, int, max)
DEFINE_REDUCTION(group_min_ulong, ulong, min)
DEFINE_REDUCTION(group_max_ulong, ulong, max)

/* These pass over NaN. */
DEFINE_REDUCTION(group_min_float, float, fmin)
DEFINE_REDUCTION(group_max_float, float, fmax)

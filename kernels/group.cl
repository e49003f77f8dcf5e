/* Sharing work within a work-group. */

int place_in_group(void)
{
    return get_local_id(1) * get_local_size(0) + get_local_id(0);
}

int items_in_group(void)
{
    return get_local_size(0) * get_local_size(1);
}

/* Shares `count` jobs among the work-items of a group. */
#define FOR_SHARE(job, count)                                                                      \
    for (int job = place_in_group(); job < (count); job += items_in_group())

/* The same for a group that is one row of `items`, a constant that lets the loop unroll. */
#define FOR_ROW_SHARE(job, count, items)                                                           \
    for (int job = get_local_id(0); job < (count); job += (items))

/* Where a record of the pin "list" stands. */
#ifndef NODES_LISTS_ANCHOR_CL
#define NODES_LISTS_ANCHOR_CL

/* Its feet are the middle of its bounds' last row. Without bounds it has only its x and y. */
float2 anchor_of(LIST_RECORD item, bool by_feet)
{
#ifdef LIST_HAS_BOUNDS
    if (by_feet)
        return item.bounds.xy + (float2)(0.5f, 1) * (item.bounds.zw - 1);
#endif
    return (float2)(item.x, item.y);
}

bool is_a_place(float2 place)
{
    return isfinite(place.x) && isfinite(place.y);
}

#endif

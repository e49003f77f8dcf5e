kernel void misbehave(const Image input, int fault, global float *total, List points)
{
    local float tile[256];
    const int own = get_local_id(1) * 32 + get_local_id(0);
    const float pair[2] = {1, 2};
    /* A row may be used up to the next 16 bytes. */
    const int last = ((input.width - 1) | 3) + (fault == FAULT_ROW);
    tile[own] = ROW(float, input, input.height - 1)[last] + pair[fault == FAULT_PRIVATE ? 2 : 1];
    if (fault != FAULT_BARRIER && (fault != FAULT_DIVERGENCE || own))
        barrier(CLK_LOCAL_MEM_FENCE);
    const float next = tile[fault == FAULT_LOCAL ? own + 1 : (own + 1) % 256];
    if (own == 0 && fault == FAULT_SUM)
        *total += next;
    if (get_global_id(0) == 0 && get_global_id(1) == 0) {
        points.items[points.capacity - (fault != FAULT_LIST)].x = next;
        *points.count = *points.found = 0;
    }
}

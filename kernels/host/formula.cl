/* What formulas need on the device. host/formula/operations.c has the host's side of each. */
#include "random.cl"
#include "scan.cl"

float ph_finite(float number)
{
    return fabs(number) >= FLT_MIN ? clamp(number, -FLT_MAX, FLT_MAX) : 0;
}

/* OpenCL lets a quotient or a root be off in its last bits, and floor(6 / 3) must be 2. One step of
 * Newton's method on the exact remainder rounds them as the host does. */
float ph_divide(float a, float b)
{
    const float rough = a / b;
    const float fine = rough + fma(-rough, b, a) / b;
    return b == 0 ? 0 : isfinite(fine) ? fine : rough;
}

float ph_root(float number)
{
    const float rough = sqrt(number);
    return number > 0 ? rough + fma(-rough, rough, number) / (2 * rough) : 0;
}

int ph_remainder(int a, int b)
{
    return b == 0 || b == -1 ? 0 : a % b;
}

int ph_hash(int number, int seed)
{
    return scramble(number + scramble(seed)) >> 8;
}

/* The host defines COMPUTE, which declares `made` and `keeps` for the record at `index`. */
kernel void map_records(const List input, List output)
{
    const int count = clamp(*input.count, 0, input.capacity);
    for (int index = get_global_id(0); index < count; index += get_global_size(0)) {
        COMPUTE;
        output.items[index] = made;
    }
    if (get_global_id(0) == 0)
        *output.count = *output.found = count;
}

/* Each work-item has a run of records. Its group counts for itself what the earlier groups keep,
 * which is cheaper than a second launch. */
kernel void filter_records(const List input, List output)
{
    local int space[SCAN_SPACE];
    const int count = clamp(*input.count, 0, input.capacity);
    const int run = count / (int)get_global_size(0) + 1;
    const int group_start = min((int)get_group_id(0) * SCAN_GROUP * run, count);
    const int start = min((int)get_global_id(0) * run, count);
    const int end = min(start + run, count);
    int earlier = 0;
    for (int index = get_local_id(0); index < group_start; index += SCAN_GROUP) {
        COMPUTE;
        earlier += keeps;
    }
    int own = 0;
    for (int index = start; index < end; index++) {
        COMPUTE;
        own += keeps;
    }
    int place = group_scan(earlier, space).total;
    place += group_scan(own, space).before;
    for (int index = start; index < end; index++) {
        COMPUTE;
        if (keeps)
            output.items[place++] = made;
    }
    if (get_global_id(0) == get_global_size(0) - 1)
        *output.count = *output.found = place;
}

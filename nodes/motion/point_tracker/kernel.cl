#include "features/corners.cl"
#include "ids.cl"
#include "motion/lucas_kanade.cl"

kernel void keep_frame(Source input, Image pyramid)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (is_inside(pyramid, x, y))
        write_pixels(pyramid, x, y, 4, fetch_quad(input, x, y));
}

/* The check is that of Kalal et al., "Forward-backward error", 2010. One group keeps the order. */
kernel void drop_lost(const Image input, const List before, const List forward, const List backward,
                      List survivors, float max_drift, float max_error)
{
    local int space[SCAN_SPACE];
    const int count = *before.count;
    int total = 0;
    for (int first = 0; first < count; first += SCAN_GROUP) {
        const int i = first + get_local_id(0);
        const int own = min(i, count - 1);
        const TrackedPoint point = before.items[own];
        const FlowPoint there = forward.items[own], back = backward.items[own];
        const float2 start = (float2)(point.x, point.y), end = (float2)(there.x, there.y);
        const bool stays = i < count && there.status && back.status && there.error <= max_error &&
                           distance(start, (float2)(back.x, back.y)) <= max_drift &&
                           all(end >= 0 && end <= convert_float2(image_size(input) - 1));
        const Scan place = group_scan(stays, space);
        if (stays)
            survivors.items[total + place.before] =
                (TrackedPoint){end.x, end.y, end - start, point.id, add_sat(point.age, 1)};
        total += place.total;
    }
    if (get_local_id(0) == 0)
        *survivors.count = *survivors.found = total;
}

kernel void refill(const List survivors, const List corners, global const int *ids_before,
                   global int *ids_given, List kept, List points)
{
    const int i = get_global_id(0);
    const int old = *survivors.count;
    const int count = min(old + *corners.count, points.capacity);
    if (i < old) {
        points.items[i] = kept.items[i] = survivors.items[i];
    } else if (i < count) {
        const Keypoint corner = corners.items[i - old];
        points.items[i] = kept.items[i] =
            (TrackedPoint){corner.x, corner.y, (float2)(0), new_id(*ids_before, i - old), 0};
    }
    if (i == 0) {
        *points.count = *points.found = *kept.count = *kept.found = count;
        *ids_given = ids_after(*ids_before, count - old);
    }
}

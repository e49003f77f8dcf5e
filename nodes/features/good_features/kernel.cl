#include "constants.h"
#include "features/corners.cl"
#include "sample.cl"

#define REACH 5
#define WINDOW (2 * REACH + 1)
#define PATCH (WINDOW + 2)
#define MOST_STEPS 20
#define SETTLED 0.005f

/* One pixel's share of the normal equations: xx, xy, yy and the two right-hand sides. */
float8 edge_terms(local const float *patch, int cell)
{
    const float2 offset = (float2)(cell % WINDOW - REACH, cell / WINDOW - REACH);
    local const float *grey = patch + (cell / WINDOW + 1) * PATCH + cell % WINDOW + 1;
    const float2 gradient = (float2)(grey[1] - grey[-1], grey[PATCH] - grey[-PATCH]);
    const float2 weighted = gradient * exp(-dot(offset, offset) / (REACH * REACH));
    return (float8)(weighted.x * gradient, weighted.y * gradient.y,
                    weighted * dot(gradient, offset), 0, 0, 0);
}

/* Förstner's operator, as in OpenCV's cornerSubPix: the point nearest to all the lines along the
 * edges around it. A group for each corner. */
kernel void refine_corners(const Image input, const List corners, List keypoints)
{
    local float patch[PATCH * PATCH];
    local float8 terms[WINDOW * WINDOW], rows[WINDOW];
    const int item = get_local_id(0);
    const int index = get_group_id(0);
    const bool exists = index < *corners.count;
    Keypoint corner = corners.items[index];
    const float2 start = exists ? (float2)(corner.x, corner.y) : 0;
    float2 point = start;
    bool moves = exists;
    for (int step = 0; step < MOST_STEPS && moves; step++) {
        FOR_ROW_SHARE (cell, PATCH * PATCH, REFINE_GROUP) {
            const float2 at = point + (float2)(cell % PATCH, cell / PATCH) - (REACH + 1);
            patch[cell] = sample_linear(input, at, BORDER_REPLICATE).x;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < WINDOW * WINDOW)
            terms[item] = edge_terms(patch, item);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < WINDOW) {
            rows[item] = 0;
            for (int i = 0; i < WINDOW; i++)
                rows[item] += terms[i * WINDOW + item];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        float8 sum = 0;
        for (int i = 0; i < WINDOW; i++)
            sum += rows[i];
        const float2 shift =
            (sum.s20 * sum.s34 - sum.s1 * sum.s43) / (sum.s0 * sum.s2 - sum.s1 * sum.s1);
        const int2 pixel = convert_int2_sat_rtn(point + shift);
        moves = all(isfinite(shift)) && is_inside(input, pixel.x, pixel.y);
        point += moves ? shift : 0;
        moves &= length(shift) > SETTLED;
    }
    if (all(fabs(point - start) <= REACH)) {
        corner.x = point.x;
        corner.y = point.y;
    }
    if (item == 0 && exists)
        keypoints.items[index] = corner;
    if (get_global_id(0) == 0) {
        *keypoints.count = *corners.count;
        *keypoints.found = *corners.found;
    }
}

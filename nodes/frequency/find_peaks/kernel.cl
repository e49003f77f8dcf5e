#include "top_k.cl"

/* Higher is better, and anything is better than what is not a finite number. */
float merit_of(float value, int extreme)
{
    return isfinite(value) ? (extreme == EXTREME_MINIMUM ? 0 - value : value + 0) : -INFINITY;
}

float merit_at(Image input, int x, int y, int extreme)
{
    return is_inside(input, x, y) ? merit_of(read_pixel(input, x, y).x, extreme) : -INFINITY;
}

/* The best within the radius, along the row alone, for four pixels. */
kernel void search_rows(const Image input, int extreme, int radius, Image row_best)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    const int4 own = x + (int4)(0, 1, 2, 3);
    const int last = min(x + 3 + radius, input.width - 1);
    float4 best = -INFINITY;
    for (int start = max(x - radius, 0) & ~3; start <= last; start += 4) {
        const Quad quad = read_pixels(input, start, y, 4);
        FOR_PIXELS (i, last + 1 - start) {
            const float4 better = fmax(best, merit_of(quad.at[i].x, extreme));
            best = select(best, better, abs(own - (start + i)) <= (uint)radius);
        }
    }
    ROW(float4, row_best, y)[x / 4] = best;
}

/* It must beat what comes before it in reading order, and equal will do for what comes after. */
bool is_peak(Image input, Image row_best, int x, int y, int extreme, int radius)
{
    const float own = merit_at(input, x, y, extreme);
    bool wins = own > -INFINITY && own >= ROW(float, row_best, y)[x];
    for (int step = 1; wins && step <= radius; step++) {
        const float above = y >= step ? ROW(float, row_best, y - step)[x] : -INFINITY;
        const float below = y + step < input.height ? ROW(float, row_best, y + step)[x] : -INFINITY;
        wins = own > fmax(above, merit_at(input, x - step, y, extreme)) && own >= below;
    }
    return wins;
}

kernel void find_peaks(const Image input, const Image row_best, int extreme, int radius,
                       float lower, float upper, global ulong *candidates,
                       global int *candidate_count)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    const float value = read_pixel(input, x, y).x;
    const float slack = level_slack(input.format);
    if (value >= lower - slack && value <= upper + slack &&
        is_peak(input, row_best, x, y, extreme, radius))
        candidates[atomic_inc(candidate_count)] =
            candidate_of(merit_of(value, extreme), position_id(x, y));
}

/* Within half a pixel, since neither neighbour is better. At the image's edge it is 0. */
float parabola_top(Image input, int2 at, int2 step, int extreme)
{
    const float own = merit_at(input, at.x, at.y, extreme);
    const float before = own - merit_at(input, at.x - step.x, at.y - step.y, extreme);
    const float after = own - merit_at(input, at.x + step.x, at.y + step.y, extreme);
    const float shift = 0.5f * (before - after) / (before + after);
    return isfinite(shift) ? shift : 0;
}

kernel void list_peaks(const Image input, global const ulong *best,
                       global const int *candidate_count, int extreme, bool subpixel, float2 size,
                       List keypoints, List rectangles)
{
    const int index = get_global_id(0);
    const int count = min(*candidate_count, keypoints.capacity);
    if (index < count) {
        const int2 at = candidate_position(best[index]);
        float2 place = convert_float2(at);
        if (subpixel)
            place += (float2)(parabola_top(input, at, (int2)(1, 0), extreme),
                              parabola_top(input, at, (int2)(0, 1), extreme));
        const float value = read_pixel(input, at.x, at.y).x;
        const Keypoint peak = {place.x, place.y, fmax(size.x, size.y), -1, value, 0};
        keypoints.items[index] = peak;
        rectangles.items[index].bounds = (float4)(place, size);
    }
    if (index == 0) {
        *keypoints.count = *rectangles.count = count;
        *keypoints.found = *rectangles.found = *candidate_count;
    }
}

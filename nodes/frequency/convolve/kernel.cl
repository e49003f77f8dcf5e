#include "frequency/correlation.cl"

kernel void weigh_kernel(const Image kernel_, bool correlate, bool normalize_, Image weights)
{
    local float room[WEIGHING_GROUP];
    float own = 0;
    FOR_SHARE (index, area_of(weights))
        own += read_usable(kernel_, position_in(weights, index)).x;
    const float sum = group_sum_float(own, room);
    const float divisor = normalize_ && sum != 0 ? sum : 1;
    FOR_SHARE (index, area_of(weights)) {
        const int2 at = position_in(weights, index);
        const int2 from = correlate ? at : image_size(weights) - 1 - at;
        const float weight = read_usable(kernel_, from).x / divisor;
        ROW(float, weights, at.y)[at.x] = kernel_.is_linked ? weight : 1;
    }
}

#include "geometry/transform.cl"
#include "geometry/warp.cl"

kernel void warp_perspective(const Image input, Mat3 matrix, bool inverse, int border, Sink output)
{
    const Mat3 to_input = inverse ? matrix : inverse_of(matrix);
    for (int2 at = column_top(); is_in_column(output, at); at.y++) {
        const float2 origin = apply_perspective(to_input, convert_float2(at));
        emit(output, at.x, at.y, sample_weighted(input, origin, INTERPOLATION, border, WEIGHTING));
    }
}

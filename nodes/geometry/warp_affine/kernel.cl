#include "geometry/transform.cl"
#include "geometry/warp.cl"

kernel void warp_affine(const Image input, Mat3 matrix, bool inverse, int border, Sink output)
{
    const Mat3 affine = mat3(matrix.at[0], matrix.at[1], matrix.at[2], matrix.at[3], matrix.at[4],
                             matrix.at[5], 0, 0, 1);
    const Mat3 to_input = inverse ? affine : inverse_of(affine);
    for (int2 at = column_top(); is_in_column(output, at); at.y++) {
        const float2 origin = apply_affine(to_input, convert_float2(at));
        emit(output, at.x, at.y, sample_weighted(input, origin, INTERPOLATION, border, WEIGHTING));
    }
}

/* Projective transforms of the plane. */

/* Infinite or NaN if the matrix has no inverse. */
Mat3 inverse_of(Mat3 matrix)
{
    const float3 a = (float3)(matrix.at[0], matrix.at[1], matrix.at[2]);
    const float3 b = (float3)(matrix.at[3], matrix.at[4], matrix.at[5]);
    const float3 c = (float3)(matrix.at[6], matrix.at[7], matrix.at[8]);
    const float scale = 1 / dot(a, cross(b, c));
    const float3 x = cross(b, c) * scale;
    const float3 y = cross(c, a) * scale;
    const float3 z = cross(a, b) * scale;
    return mat3(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z);
}

float row_times_point(Mat3 matrix, int row, float2 point)
{
    return fma(matrix.at[3 * row + 1], point.y,
               fma(matrix.at[3 * row], point.x, matrix.at[3 * row + 2]));
}

/* Leaves out the last row. */
float2 apply_affine(Mat3 matrix, float2 point)
{
    return (float2)(row_times_point(matrix, 0, point), row_times_point(matrix, 1, point));
}

float2 apply_perspective(Mat3 matrix, float2 point)
{
    return apply_affine(matrix, point) / row_times_point(matrix, 2, point);
}

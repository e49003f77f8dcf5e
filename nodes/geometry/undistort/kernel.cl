#include "geometry/warp.cl"

/* Where the lens puts a point of the plane z = 1: Brown's model, with OpenCV's rational terms. */
float2 distort(float2 point, float4 first, float4 second)
{
    const float r2 = fma(point.x, point.x, point.y * point.y);
    const float above = fma(fma(fma(second.x, r2, first.y), r2, first.x), r2, 1);
    const float below = fma(fma(fma(second.w, r2, second.z), r2, second.y), r2, 1);
    const float2 tangential =
        fma(first.zw, 2 * point.x * point.y, first.wz * fma(2 * point, point, r2));
    return fma(point, above / below, tangential);
}

kernel void undistort(const Image input, Mat3 camera, float4 distortion, float4 distortion2,
                      float zoom, int border, Sink output)
{
    float2 focal_length = (float2)(camera.at[0], camera.at[4]);
    float2 centre = (float2)(camera.at[2], camera.at[5]);
    if (focal_length.x == 0) {
        focal_length = input.width;
        centre = convert_float2(image_size(input) - 1) / 2;
    }
    const float2 to_plane = 1 / (focal_length * zoom);
    for (int2 at = column_top(); is_in_column(output, at); at.y++) {
        const float2 ideal = (convert_float2(at) - centre) * to_plane;
        const float2 origin = fma(distort(ideal, distortion, distortion2), focal_length, centre);
        emit(output, at.x, at.y, sample_weighted(input, origin, INTERPOLATION, border, WEIGHTING));
    }
}

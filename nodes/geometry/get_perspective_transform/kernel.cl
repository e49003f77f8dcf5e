#include "geometry/transform.cl"

float cross_of(float2 a, float2 b)
{
    return a.x * b.y - a.y * b.x;
}

/* From the unit square to corners in turn around a quadrilateral: Heckbert, "Fundamentals of
 * Texture Mapping and Image Warping", 1989. */
Mat3 square_to(float2 a, float2 b, float2 c, float2 d)
{
    const float2 skew = (a - b) + (c - d);
    const float g = cross_of(skew, d - c) / cross_of(b - c, d - c);
    const float h = cross_of(b - c, skew) / cross_of(b - c, d - c);
    const float2 across = b - a + g * b;
    const float2 down = d - a + h * d;
    return mat3(across.x, down.x, a.x, across.y, down.y, a.y, g, h, 1);
}

bool has_three_in_line(float2 a, float2 b, float2 c, float2 d)
{
    return cross_of(b - a, d - a) == 0 || cross_of(c - b, a - b) == 0 ||
           cross_of(d - c, b - c) == 0 || cross_of(a - d, c - d) == 0;
}

/* `second` after `first`. */
Mat3 product_of(Mat3 second, Mat3 first)
{
    Mat3 product = {{0}};
    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            product.at[i] += second.at[i / 3 * 3 + k] * first.at[3 * k + i % 3];
    return product;
}

kernel void get_perspective_transform(float2 from_top_left, float2 from_top_right,
                                      float2 from_bottom_right, float2 from_bottom_left,
                                      float2 to_top_left, float2 to_top_right,
                                      float2 to_bottom_right, float2 to_bottom_left, float2 size,
                                      global float *matrix)
{
    const Mat3 from = square_to(from_top_left, from_top_right, from_bottom_right, from_bottom_left);
    const Mat3 to = square_to(to_top_left, to_top_right, to_bottom_right, to_bottom_left);
    Mat3 result = product_of(to, inverse_of(from));
    if (size.x > 0 && size.y > 0) {
        const Mat3 to_pixels = mat3(size.x, 0, -0.5f, 0, size.y, -0.5f, 0, 0, 1);
        result = product_of(to_pixels, product_of(result, inverse_of(to_pixels)));
    }
    const bool is_flat =
        has_three_in_line(from_top_left, from_top_right, from_bottom_right, from_bottom_left) ||
        has_three_in_line(to_top_left, to_top_right, to_bottom_right, to_bottom_left);
    const float last = result.at[8] != 0 ? result.at[8] : 1;
    for (int i = 0; i < 9; i++)
        matrix[i] = is_flat ? 0 : result.at[i] / last;
}

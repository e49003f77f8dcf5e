#include "filter/derivative.cl"

/* Along (dx, dy), which is one step to the right or one down. */
float4 first_derivative(Window input, int radius, bool scharr, int dx, int dy)
{
    if (!scharr)
        return sobel(input, radius, dx, dy);
    const float4 corners = at(input, 1, 1) - at(input, -1, -1) + at(input, dx - dy, dy - dx) -
                           at(input, dy - dx, dx - dy);
    return 3 * corners + 10 * (at(input, dx, dy) - at(input, -dx, -dy));
}

float3 pixel(Window input, int derivative, int radius, bool scharr, float scale, float offset)
{
    float4 result;
    if (derivative == DERIVATIVE_XX) {
        result = sobel(input, radius, 2, 0);
    } else if (derivative == DERIVATIVE_XY) {
        result = sobel(input, radius, 1, 1);
    } else if (derivative == DERIVATIVE_YY) {
        result = sobel(input, radius, 0, 2);
    } else {
        const float4 x = first_derivative(input, radius, scharr, 1, 0);
        const float4 y = first_derivative(input, radius, scharr, 0, 1);
        result = derivative == DERIVATIVE_X   ? x
                 : derivative == DERIVATIVE_Y ? y
                                              : sqrt(x * x + y * y);
    }
    return result.xyz * scale + offset;
}

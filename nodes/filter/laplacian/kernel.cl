#include "filter/derivative.cl"

float3 pixel(Window input, int radius, bool diagonal, float scale, float offset)
{
    const float4 centre = at(input, 0, 0);
    const float4 result =
        radius == 1 && !diagonal
            ? at(input, -1, 0) + at(input, 1, 0) + at(input, 0, -1) + at(input, 0, 1) - 4 * centre
            : sobel(input, radius, 2, 0) + sobel(input, radius, 0, 2);
    return result.xyz * scale + offset;
}

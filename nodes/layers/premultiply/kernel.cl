#include "alpha.cl"

float4 pixel(float4 input, bool inverse)
{
    const float4 visible = input.w == 0 ? (float4)(0) : input;
    return inverse ? unpremultiply(visible, WEIGHT_FLOATS) : premultiply(input, WEIGHT_FLOATS);
}

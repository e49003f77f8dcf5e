#include "frequency/complex.cl"

float2 pixel(float4 input, float4 input2, bool conjugate, float scale)
{
    const float2 first = complex_from_pixel(input, INPUT_CHANNELS);
    const float2 second = complex_from_pixel(input2, INPUT2_CHANNELS);
    return complex_product(first, conjugate ? conjugate_of(second) : second) * scale;
}

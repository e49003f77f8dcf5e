float3 pixel(float3 input, float3 input2, float weight, float weight2, float offset)
{
    return fma(input, weight, fma(input2, weight2, offset));
}

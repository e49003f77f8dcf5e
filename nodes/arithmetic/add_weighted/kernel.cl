float4 pixel(float4 input, float4 input2, float weight, float weight2, float offset)
{
    return (float4)(fma(input.xyz, weight, fma(input2.xyz, weight2, offset)), input.w);
}

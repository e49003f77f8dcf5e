float4 pixel(float4 input, float4 input2)
{
    return (float4)(fmin(input.xyz, input2.xyz), input.w);
}

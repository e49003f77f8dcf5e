float4 pixel(float4 input, float4 input2)
{
    return (float4)(fabs(input.xyz - input2.xyz), input.w);
}

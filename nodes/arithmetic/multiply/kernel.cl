float4 pixel(float4 input, float4 input2, float scale)
{
    return (float4)(input.xyz * input2.xyz * scale, input.w);
}

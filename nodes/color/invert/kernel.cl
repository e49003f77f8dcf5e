float4 pixel(float4 input)
{
    return (float4)(1 - input.xyz, input.w);
}

float4 pixel(float4 input, float gamma)
{
    return (float4)(input.xyz > 0 ? native_powr(input.xyz, (float3)(1 / gamma)) : 0, input.w);
}

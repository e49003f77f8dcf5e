float4 pixel(float4 input, float4 input2)
{
    const float top = top_level(OUTPUT_FORMAT);
    const uint4 bits = to_levels(input, top) & to_levels(input2, top);
    return (float4)(from_levels(bits, top).xyz, input.w);
}

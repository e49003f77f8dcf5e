float3 pixel(float4 input, float4 input2)
{
    const float top = top_level(OUTPUT_FORMAT);
    return from_levels(to_levels(input, top) & to_levels(input2, top), top).xyz;
}

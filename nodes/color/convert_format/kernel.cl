float3 pixel(float4 input, float scale, float offset)
{
    const bool loses_color = INPUT_CHANNELS == 4 && OUTPUT_CHANNELS == 1;
    const float3 color = loses_color ? (float3)(luminance(input)) : input.xyz;
    return fma(color, scale, offset);
}

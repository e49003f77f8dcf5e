float4 pixel(float4 input, float brightness, float contrast)
{
    return (float4)(fma(input.xyz, contrast, brightness + (1 - contrast) / 2), input.w);
}

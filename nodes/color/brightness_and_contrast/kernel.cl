float3 pixel(float3 input, float brightness, float contrast)
{
    return fma(input, contrast, brightness + (1 - contrast) / 2);
}

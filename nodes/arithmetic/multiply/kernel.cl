float3 pixel(float3 input, float3 input2, float scale)
{
    return input * input2 * scale;
}

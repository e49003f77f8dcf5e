float3 pixel(float3 input, float3 input2)
{
    return fmax(input, input2);
}

float3 pixel(float3 input, float3 input2)
{
    return input - input2;
}

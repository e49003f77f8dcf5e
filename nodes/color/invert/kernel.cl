float3 pixel(float3 input)
{
    return 1 - input;
}

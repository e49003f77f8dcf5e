float4 pixel(float4 color)
{
    return color;
}

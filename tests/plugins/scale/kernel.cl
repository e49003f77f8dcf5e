#define SCALED(value) ((value)*gain)

float3 convert(float3 color, float gain)
{
    return SCALED(color);
}

float4 pixel(float4 input, float gain, float offset)
{
    return (float4)(convert(input.xyz + offset, gain), input.w);
}

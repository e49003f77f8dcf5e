#include "color.cl"

float4 evaluate(float4 input, float4 input2, float4 input3, float a, float b, float c, float d,
                float2 position, float2 size, float time)
{
    return (float4)(EXPRESSION_TEXT);
}

float4 pixel(float4 input, float4 input2, float4 input3, float a, float b, float c, float d,
             int2 position, int2 size, float time, bool keep_alpha)
{
    const float4 result = evaluate(input, input2, input3, a, b, c, d, convert_float2(position),
                                   convert_float2(size), time);
    return (float4)(result.xyz, keep_alpha ? input.w : result.w);
}

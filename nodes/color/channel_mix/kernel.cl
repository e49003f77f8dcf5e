/* In floats, a channel that has no weight may be NaN. */
float weigh(float4 input, float4 weights, float offset)
{
    if (top_level(INPUT_FORMAT) == 0)
        input = weights != 0 ? input : 0;
    return fma(input.x, weights.x,
               fma(input.y, weights.y, fma(input.z, weights.z, fma(input.w, weights.w, offset))));
}

float4 pixel(float4 input, float4 red, float4 green, float4 blue, float4 alpha, float4 offset)
{
    return (float4)(weigh(input, red, offset.x), weigh(input, green, offset.y),
                    weigh(input, blue, offset.z), weigh(input, alpha, offset.w));
}

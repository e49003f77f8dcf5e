float4 pixel(float4 input, float threshold, int mode, float maximum)
{
    const float3 value = input.xyz;
    float3 above = 0;
    float3 below = 0;
    switch (mode) {
    case MODE_BINARY: above = maximum; break;
    case MODE_BINARY_INVERTED: below = maximum; break;
    case MODE_TRUNCATE: above = threshold, below = value; break;
    case MODE_TO_ZERO: above = value; break;
    case MODE_TO_ZERO_INVERTED: below = value; break;
    }
    return (float4)(value > threshold + level_slack(INPUT_FORMAT) ? above : below, input.w);
}

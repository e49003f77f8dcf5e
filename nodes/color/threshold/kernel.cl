float3 pixel(float3 input, float threshold, int mode, float maximum)
{
    float3 above = 0;
    float3 below = 0;
    switch (mode) {
    case MODE_BINARY: above = maximum; break;
    case MODE_BINARY_INVERTED: below = maximum; break;
    case MODE_TRUNCATE: above = threshold, below = input; break;
    case MODE_TO_ZERO: above = input; break;
    case MODE_TO_ZERO_INVERTED: below = input; break;
    }
    return input > threshold + level_slack(INPUT_FORMAT) ? above : below;
}

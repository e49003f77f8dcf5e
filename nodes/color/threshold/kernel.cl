float3 pixel(float3 input, float threshold, int mode, float maximum)
{
    /* A switch here aborts PoCL 6's compiler in some fused kernels. */
    const int3 modes = mode;
    const float3 kept = modes == MODE_BINARY || modes == MODE_BINARY_INVERTED ? maximum : input;
    const float3 above = modes == MODE_TRUNCATE                          ? threshold
                         : modes == MODE_BINARY || modes == MODE_TO_ZERO ? kept
                                                                         : 0;
    const float3 below = modes == MODE_BINARY || modes == MODE_TO_ZERO ? 0 : kept;
    return input > threshold + level_slack(INPUT_FORMAT) ? above : below;
}

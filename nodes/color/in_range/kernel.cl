float pixel(float4 input, float4 lower, float4 upper)
{
    const float slack = level_slack(INPUT_FORMAT);
    const int4 inside = (input >= lower - slack) & (input <= upper + slack);
    const int4 unused = (int4)(0, 1, 2, 3) >= INPUT_CHANNELS;
    return all(inside | unused) ? 1 : 0;
}

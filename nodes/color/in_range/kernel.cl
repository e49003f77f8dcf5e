float pixel(float4 input, float4 lower, float4 upper)
{
    const float slack = level_slack(INPUT_FORMAT);
    const int4 inside = (input >= lower - slack) & (input <= upper + slack);
    const int4 unused = (int4)(0, 1, 2, 3) >= INPUT_CHANNELS;
    /* all() would branch on a CPU. */
    const int4 passes = inside | unused;
    return as_float(passes.x & passes.y & passes.z & passes.w & as_int(1.0f));
}

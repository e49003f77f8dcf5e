float4 pixel(float4 input, float4 input2, int mode)
{
    const float slack = fmax(level_slack(INPUT_FORMAT), level_slack(INPUT2_FORMAT));
    const float3 left = input.xyz;
    const float3 right = input2.xyz;
    int3 holds = 0;
    switch (mode) {
    case MODE_GREATER: holds = left > right + slack; break;
    case MODE_GREATER_OR_EQUAL: holds = left >= right - slack; break;
    case MODE_LESS: holds = left < right - slack; break;
    case MODE_LESS_OR_EQUAL: holds = left <= right + slack; break;
    case MODE_EQUAL: holds = (left >= right - slack) & (left <= right + slack); break;
    case MODE_NOT_EQUAL: holds = ~((left >= right - slack) & (left <= right + slack)); break;
    }
    return (float4)(holds ? (float3)(1) : (float3)(0), 1);
}

float4 pixel(float4 input, float mask, float4 input2)
{
    return mask != 0 ? input : input2;
}

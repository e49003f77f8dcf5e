float4 pixel(float4 input, float4 input2, float4 input3, float4 input4, int index)
{
    return index == 0 ? input : index == 1 ? input2 : index == 2 ? input3 : input4;
}

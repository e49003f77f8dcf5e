float pixel(float4 input)
{
    return INPUT_CHANNELS == 1 ? input.x : luminance(input);
}

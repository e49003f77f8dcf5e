/* Parameters are pins, by name. A pixel is RGBA from 0 to 1, whatever the image's format. */
float4 pixel(float4 input, float amount)
{
    return (float4)(input.xyz * (1 - amount), input.w);
}

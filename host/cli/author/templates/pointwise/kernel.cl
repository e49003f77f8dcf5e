/* Parameters are pins, by name. A pixel is RGB from 0 to 1, whatever the image's format. Take and
 * return a float4 to change alpha too. */
float3 pixel(float3 input, float amount)
{
    return input * (1 - amount);
}

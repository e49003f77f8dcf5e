/* at() reaches as far as the manifest's radius. The host sees to the image's edges and, as there is
 * an input "weight_by_alpha", to clear pixels. A float3 result keeps the alpha. */
float3 pixel(Window input, float amount)
{
    const float4 around = at(input, -1, 0) + at(input, 1, 0) + at(input, 0, -1) + at(input, 0, 1);
    return (at(input, 0, 0) + amount * (4 * at(input, 0, 0) - around)).xyz;
}

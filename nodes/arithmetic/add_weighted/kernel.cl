#include "alpha.cl"

float3 pixel(float4 input, float4 input2, float weight, float weight2, float offset)
{
    const int weighting = WEIGHTING_OF(INPUT2_FORMAT);
    if (weighting && input2.w < input.w) {
        /* The weight that the second image loses brings the first's nearer to 1, so that neither a
         * cross-fade nor a sum changes the first image where the second is clear. */
        const float share = share_beside(input, input2);
        const float lost = weight2 * (1 - share);
        weight += clamp(1 - weight, fmin(lost, 0), fmax(lost, 0));
        input2 = premultiply((float4)(input2.xyz, share), weighting);
    }
    return fma(input, weight, fma(input2, weight2, offset)).xyz;
}

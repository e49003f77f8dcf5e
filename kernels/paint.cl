/* Putting ink on a pixel. */
#include "pixel.cl"

/* Porter and Duff's "over", for colours that are not premultiplied. `coverage` is the share of the
 * pixel that is inked. An image of a grey `format` takes the colour's luminance. */
float4 paint(float4 pixel, float4 color, float coverage, int format)
{
    const float ink = clamp(color.w, 0.0f, 1.0f) * coverage;
    if (!(ink > 0))
        return pixel;
    const float alpha = fma(1 - pixel.w, ink, pixel.w);
    const float3 shade = is_grey(format) ? (float3)(luminance(color)) : color.xyz;
    return (float4)(mix(pixel.xyz, shade, upper_share(ink, alpha)), alpha);
}

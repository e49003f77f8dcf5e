#include "alpha.cl"

/* What comes out of the clear is compared with black. */
float4 change_since(float4 earlier, float4 pixel)
{
    if (WEIGHTING && earlier.w < pixel.w)
        earlier = premultiply((float4)(earlier.xyz, share_beside(pixel, earlier)), WEIGHTING);
    return (float4)(fabs(pixel.xyz - earlier.xyz), pixel.w);
}

kernel void subtract_previous(Source input, const Image before, Image now, Sink output, int age)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    Quad pixels = fetch_quad(input, x, y);
    const Quad earlier = age > 0 ? read_pixels(before, x, y, 4) : pixels;
    write_pixels(now, x, y, 4, pixels);
    FOR_PIXELS (i, 4)
        pixels.at[i] = change_since(earlier.at[i], pixels.at[i]);
    emit_quad(output, x, y, pixels);
}

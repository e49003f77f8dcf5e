/* Complex numbers, as (real, imaginary). */

float2 conjugate_of(float2 number)
{
    return (float2)(number.x, -number.y);
}

float2 complex_product(float2 a, float2 b)
{
    return (float2)(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

/* A grey pixel is a real number. */
float2 complex_from_pixel(float4 pixel, int channels)
{
    return (float2)(pixel.x, channels == 2 ? pixel.y : 0);
}

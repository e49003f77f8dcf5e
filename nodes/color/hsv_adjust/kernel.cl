#include "color.cl"

float3 pixel(float3 input, float hue, float saturation, float value, bool colorize)
{
    const float3 own = colorize ? (float3)(0, 1, largest_of(input)) : rgb_to_hsv(input);
    /* Floats with a channel below 0 start above 1, and may stay there. */
    const float purity = fmin(own.y * saturation, fmax(own.y, 1));
    return hsv_to_rgb((float3)(own.x + (hue - floor(hue)), purity, own.z * value));
}

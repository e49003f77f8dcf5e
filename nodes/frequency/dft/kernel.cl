#include "frequency/complex.cl"

kernel void load_numbers(Source input, bool inverse, global float2 *numbers)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    const float2 given = complex_from_pixel(fetch(input, x, y), INPUT_CHANNELS);
    /* One NaN or infinity would spoil every frequency. */
    const float2 number = isfinite(given) ? given : 0;
    numbers[y * input.width + x] = inverse ? conjugate_of(number) : number;
}

kernel void store_numbers(global const float2 *numbers, bool inverse, bool normalize_,
                          int plane_height, Sink output)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const float factor = normalize_ ? 1.0f / (output.width * plane_height) : 1;
    const float2 number = numbers[y * output.width + x] * factor;
    emit(output, x, y, pixel_from_float2(inverse ? conjugate_of(number) : number));
}

/* No frequency of an image in 0..1 is stronger than its number of pixels, so that is white. */
kernel void show_magnitude(global const float2 *numbers, int plane_height, Sink magnitude)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(magnitude, x, y))
        return;
    const int column = (x + (magnitude.width + 1) / 2) % magnitude.width;
    const int row = plane_height > 1 ? (y + (plane_height + 1) / 2) % plane_height : y;
    const float strength = length(numbers[row * magnitude.width + column]);
    const float most = magnitude.width * plane_height;
    emit(magnitude, x, y, pixel_from_float(log(1 + strength) / log(1 + most)));
}

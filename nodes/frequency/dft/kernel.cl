/* IN_PAIRS is set for real numbers in rows of an even length. Two neighbours are then transformed
 * as one complex number, which halves the work. */
#include "frequency/complex.cl"

kernel void load_numbers(Source input, bool inverse, global float2 *numbers)
{
    const int x = 4 * get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(input, x, y))
        return;
    const Quad pixels = fetch_quad(input, x, y);
    float2 given[4];
    FOR_PIXELS (i, 4) {
        const float2 number = complex_from_pixel(pixels.at[i], INPUT_CHANNELS);
        /* One NaN or infinity would spoil every frequency. */
        given[i] = isfinite(number) ? number : 0;
    }
    FOR_PIXELS (i, input.width - x) {
        if (!IN_PAIRS)
            numbers[y * input.width + x + i] = inverse ? conjugate_of(given[i]) : given[i];
        else if (i % 2)
            numbers[(y * input.width + x + i) / 2] = (float2)(given[i & 2].x, given[i].x);
    }
}

/* A frequency in .lo. Of pairs, .hi is the one half a row further on: a frequency and its opposite
 * give the spectra of the even and of the odd columns, since that of real numbers is symmetric, and
 * one step of Cooley and Tukey's joins the two. */
float4 spectra_at(global const float2 *numbers, int column, int y, int columns, int plane_height)
{
    if (!IN_PAIRS)
        return numbers[y * columns + column].xyxy;
    const int opposite_row = plane_height > 1 && y > 0 ? plane_height - y : y;
    const float2 own = 0.5f * numbers[y * columns + column];
    const float2 opposite =
        0.5f * conjugate_of(numbers[opposite_row * columns + (column ? columns - column : 0)]);
    const float half_turns = (float)column / columns;
    const float2 turn = -(float2)(sinpi(half_turns), cospi(half_turns));
    const float2 even = own + opposite, odd = complex_product(own - opposite, turn);
    return (float4)(even + odd, even - odd);
}

kernel void store_numbers(global const float2 *numbers, bool inverse, bool normalize_,
                          int plane_height, Sink output)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int columns = output.width >> IN_PAIRS;
    if (x >= columns || y >= output.height)
        return;
    const float factor = normalize_ ? 1.0f / (output.width * plane_height) : 1;
    const float4 both = spectra_at(numbers, x, y, columns, plane_height) * factor;
    emit(output, x, y, pixel_from_float2(inverse ? conjugate_of(both.lo) : both.lo));
    if (IN_PAIRS)
        emit(output, x + columns, y, pixel_from_float2(inverse ? conjugate_of(both.hi) : both.hi));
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
    const int columns = magnitude.width >> IN_PAIRS;
    const float4 both = spectra_at(numbers, column % columns, row, columns, plane_height);
    const float strength = length(column < columns ? both.lo : both.hi);
    const float most = magnitude.width * plane_height;
    emit(magnitude, x, y, pixel_from_float(log(1 + strength) / log(1 + most)));
}

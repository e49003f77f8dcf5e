#include "sample.cl"

float4 look_up(Image table, float value)
{
    const int last = table.width - 1;
    const float top = top_level(INPUT_FORMAT);
    if (top > 0 && top == last)
        return read_pixel(table, to_levels(value, top).x, 0);
    const float at = fmin(fmax(value, 0), 1) * last;
    const int before = (int)at;
    return interpolate(read_pixel(table, before, 0), read_pixel(table, min(before + 1, last), 0),
                       at - before);
}

float3 pixel(float3 input, const Image table)
{
    if (!table.is_linked)
        return input;
    return (float3)(look_up(table, input.x).x, look_up(table, input.y).y,
                    look_up(table, input.z).z);
}

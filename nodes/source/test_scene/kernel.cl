#include "color.cl"
#include "random.cl"

#define PERIOD 1200 /* frames */
#define OBJECTS 7

/* Lengths are in image heights, from the image's centre. */

float smooth_noise(float2 point, uint seed)
{
    const int2 cell = convert_int2(floor(point));
    const float2 t = smoothstep(0.0f, 1.0f, point - floor(point));
    return mix(mix(random_at(cell, seed), random_at(cell + (int2)(1, 0), seed), t.x),
               mix(random_at(cell + (int2)(0, 1), seed), random_at(cell + 1, seed), t.x), t.y);
}

/* Tiles of uneven shade, which give corners that can be told apart, around a green screen. */
float3 backdrop(float2 point)
{
    const float grain = smooth_noise(point * 90, 1) - 0.5f;
    if (all(fabs(point) < (float2)(0.5f, 0.32f)))
        return (float3)(0.12f, 0.68f, 0.2f) * (1 + 0.12f * grain - 0.3f * point.y);
    const float large = random_at(convert_int2(floor(point * 9)), 2);
    const float small = random_at(convert_int2(floor(point * 31)), 3);
    return (float3)(1, 0.93f, 0.85f) * (0.12f + 0.45f * large + 0.3f * small + 0.12f * grain);
}

/* Discs and turning squares, each on a closed path, in any hue but the screen's. */
float3 with_object(float3 color, float2 point, int index, float turn, float2 size)
{
    const float2 phase =
        turn * (float2)(2 + index % 3, 3 + index % 2) + (float2)(2.1f, 1.3f) * index;
    const float2 offset = point - native_sin(phase) * (float2)(0.4f * size.x / size.y, 0.36f);
    const float radius = 0.06f + 0.008f * index;
    if (dot(offset, offset) > 3 * radius * radius)
        return color;

    const float angle = turn * (index - 4);
    const float2 own =
        offset * native_cos(angle) + (float2)(offset.y, -offset.x) * native_sin(angle);
    const float distance = index % 2 ? fmax(fabs(own.x), fabs(own.y)) : length(own);
    const float shade = 0.7f + 0.3f * random_at(convert_int2(floor(own * 36)), 4 + index);
    const float3 paint = hsv_to_rgb((float3)(0.55f + 0.1f * index, 0.85f, shade));
    return mix(color, paint, clamp((radius - distance) * size.y + 0.5f, 0.0f, 1.0f));
}

kernel void draw_scene(Sink output, int frame)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const float2 size = convert_float2(image_size(output));
    const float2 point = ((float2)(x, y) + 0.5f - size / 2) / size.y;
    const float turn = frame % PERIOD * (2 * M_PI_F / PERIOD);

    float3 color = backdrop(point);
    for (int index = 0; index < OBJECTS; index++)
        color = with_object(color, point, index, turn, size);
    emit(output, x, y, (float4)(color, 1));
}

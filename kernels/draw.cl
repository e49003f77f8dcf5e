/* Draws a list of strokes over an image, antialiased and in the list's order.
 *
 * A node's own kernel says what to draw, and nodes/common/draw/draw.h plans the rest:
 *
 *     kernel void mark_points(const List points, List strokes, float4 color)
 *     {
 *         const int count = begin_strokes(strokes, *points.count);
 *         for (int i = get_global_id(0); i < count; i += get_global_size(0))
 *             strokes.items[i] = circle_stroke(place_of(points.items[i]), 3, color, FILLED);
 *     }
 *
 * Write every stroke up to the count, with no_stroke() for a gap. Any position is safe, and a
 * stroke with a number that is not finite is left out. */
#include "bits.cl"
#include "draw/constants.h"
#include "group.cl"
#include "paint.cl"

#define STROKE_SEGMENT 0
#define STROKE_CIRCLE 1
#define STROKE_BOX 2

/* As the thickness of a circle or box. */
#define FILLED (-1.0f)

/* Of any record with an x and a y. */
#define place_of(record) ((float2)((record).x, (record).y))

/* With round ends. */
Stroke segment_stroke(float2 start, float2 end, float4 color, float thickness)
{
    const Stroke stroke = {color, start, end, 0, fmax(thickness, 0.0f), STROKE_SEGMENT};
    return stroke;
}

Stroke circle_stroke(float2 center, float radius, float4 color, float thickness)
{
    const Stroke stroke = {color, center, center, radius, thickness, STROKE_CIRCLE};
    return stroke;
}

Stroke no_stroke(void)
{
    return segment_stroke(0, 0, 0, 0);
}

/* `bounds` is (x, y, width, height). As in OpenCV, an outline runs through its outermost pixels. */
Stroke box_stroke(float4 bounds, float4 color, float thickness)
{
    const float margin = thickness < 0 ? 0.5f : 0;
    const float2 last = bounds.xy + fmax(bounds.zw - 1 + margin, -margin);
    const Stroke stroke = {color, bounds.xy - margin, last, 0, thickness, STROKE_BOX};
    return bounds.z > 0 && bounds.w > 0 ? stroke : no_stroke();
}

/* Sets the list's count to as many of `wanted` as there is room for, and returns that. */
int begin_strokes(StrokeList strokes, int wanted)
{
    const int count = clamp(wanted, 0, strokes.capacity);
    if (get_global_id(0) == 0 && get_global_id(1) == 0)
        *strokes.count = *strokes.found = count;
    return count;
}

/* To the edge of the ink; negative inside it. It changes no faster than `point` does. */
float stroke_distance(Stroke stroke, float2 point)
{
    float2 offset = point - stroke.start;
    if (stroke.kind == STROKE_SEGMENT) {
        const float2 along = stroke.end - stroke.start;
        const float share = dot(offset, along) * native_recip(fmax(dot(along, along), 1e-12f));
        offset -= clamp(share, 0.0f, 1.0f) * along;
    }
    const float2 outside = fmax(-offset, point - stroke.end);
    const float to_shape = stroke.kind == STROKE_BOX
                               ? fmax(outside.x, outside.y)
                               : native_sqrt(dot(offset, offset)) - stroke.radius;
    return stroke.thickness < 0 ? to_shape : fabs(to_shape) - stroke.thickness / 2;
}

/* The share of the pixel that is inked. */
float stroke_coverage(Stroke stroke, float2 pixel)
{
    const float most = stroke.thickness < 0 ? 1 : fmin(stroke.thickness, 1.0f);
    return clamp(0.5f - stroke_distance(stroke, pixel), 0.0f, most);
}

bool stroke_reaches_tile(Stroke stroke, float2 center)
{
    const float4 ends = (float4)(stroke.start, stroke.end);
    return all(isfinite(ends + stroke.radius + stroke.thickness)) && stroke.thickness != 0 &&
           stroke_distance(stroke, center) < DRAW_TILE * M_SQRT1_2_F;
}

/* `bands` has a row of bits for each column of tiles, then for each row of tiles: which strokes
 * reach into it. A tile need look only at those that are in both of its bands. Unlike a list for
 * each tile, this keeps the order and cannot overflow. */
kernel void bin_strokes(const List strokes, global uint *bands, int columns, int band_count)
{
    const int band = get_global_id(0);
    if (band >= band_count)
        return;
    const bool is_column = band < columns;
    const float low = (is_column ? band : band - columns) * DRAW_TILE - 0.5f;
    const int count = *strokes.count;
    for (int word = get_global_id(1); word * 32 < count; word += get_global_size(1)) {
        uint bits = 0;
        UNROLL for (int bit = 0; bit < 32; bit++)
        {
            const Stroke stroke = strokes.items[min(word * 32 + bit, count - 1)];
            const float2 ends = is_column ? (float2)(stroke.start.x, stroke.end.x)
                                          : (float2)(stroke.start.y, stroke.end.y);
            const float reach = stroke.radius + fabs(stroke.thickness) / 2;
            const bool touches = (fmax(ends.x, ends.y) + reach >= low) &
                                 (fmin(ends.x, ends.y) - reach <= low + DRAW_TILE);
            bits |= (uint)touches << bit;
        }
        bands[band * ((strokes.capacity + 31) / 32) + word] = bits;
    }
}

/* Which of the strokes from 32 * `word` on reach this work-group's tile. */
uint strokes_in_tile(StrokeList strokes, global const uint *bands, int word)
{
    const int left = *strokes.count - word * 32;
    if (left <= 0)
        return 0;
    const int words = (strokes.capacity + 31) / 32;
    uint candidates = left < 32 ? (1u << left) - 1 : ~0u;
    if (words > 1)
        candidates &= bands[get_group_id(0) * words + word] &
                      bands[(get_num_groups(0) + get_group_id(1)) * words + word];
    const float2 center = ((float2)(get_group_id(0), get_group_id(1)) + 0.5f) * DRAW_TILE - 0.5f;
    uint bits = 0;
    for (; candidates; candidates &= candidates - 1) {
        const int bit = lowest_bit(candidates);
        bits |= (uint)stroke_reaches_tile(strokes.items[word * 32 + bit], center) << bit;
    }
    return bits;
}

Quad paint_strokes(Quad pixels, float2 first, global const Stroke *strokes, uint bits, int format)
{
    for (; bits; bits &= bits - 1) {
        const Stroke stroke = strokes[lowest_bit(bits)];
        if (stroke_distance(stroke, first + (float2)(1.5f, 0)) < 2)
            FOR_PIXELS (i, 4)
                pixels.at[i] = paint(pixels.at[i], stroke.color,
                                     stroke_coverage(stroke, first + (float2)(i, 0)), format);
    }
    return pixels;
}

kernel void draw_strokes(Source input, const List strokes, global const uint *bands, Sink output)
{
    local uint words[DRAW_GROUP];
    local uint filled_words[DRAW_GROUP / 32];
    const int own = place_in_group();
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    Quad pixels = quad_of(0);
    if (is_inside(output, x, y))
        pixels = fetch_quad(input, x, y);

    const int count = *strokes.count;
    for (int first = 0; first * 32 < count; first += DRAW_GROUP) {
        if (own < DRAW_GROUP / 32)
            filled_words[own] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        words[own] = strokes_in_tile(strokes, bands, first + own);
        if (words[own])
            atomic_or(&filled_words[own / 32], 1u << (own % 32));
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int part = 0; part < DRAW_GROUP / 32; part++) {
            for (uint filled = filled_words[part]; filled; filled &= filled - 1) {
                const int word = part * 32 + lowest_bit(filled);
                pixels = paint_strokes(pixels, (float2)(x, y), strokes.items + (first + word) * 32,
                                       words[word], output.format);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (is_inside(output, x, y))
        emit_quad(output, x, y, pixels);
}

/* Steps of the golden ratio keep the hues of nearby ids far apart. */
float3 color_of_id(uint id)
{
    const float turns = id * 0x9E3779B9u * 0x1p-32f;
    return clamp(0.6f + 0.6f * cospi(2 * (turns - (float3)(0, 1, 2) / 3)), 0.0f, 1.0f);
}

#include "constants.h"
#include "draw.cl"

#if defined(BLOBS_HAS_ID) && defined(BLOBS_HAS_VELOCITY)
#define IS_TRACKED 1
#define STROKES_EACH TRACKED_STROKES
#else
#define IS_TRACKED 0
#define STROKES_EACH PLAIN_STROKES
#endif

/* Clockwise from the top, and then the middle, in units of a digit's width. */
constant float4 BAR_ENDS[BARS] = {(float4)(0, 0, 1, 0), (float4)(1, 0, 1, 1), (float4)(1, 1, 1, 2),
                                  (float4)(0, 2, 1, 2), (float4)(0, 1, 0, 2), (float4)(0, 0, 0, 1),
                                  (float4)(0, 1, 1, 1)};
constant uchar LIT_BARS[10] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};

/* One bar of a number whose top left is at `corner`. */
Stroke bar_stroke(uint number, int index, float2 corner, float height, float4 color)
{
    const int place = index / BARS;
    int digits = 1;
    for (uint rest = number / 10; rest && digits < DIGITS; rest /= 10)
        digits++;
    for (int later = place + 1; later < digits; later++)
        number /= 10;
    if (place >= digits || !(LIT_BARS[number % 10] >> index % BARS & 1))
        return no_stroke();
    const float4 ends = (BAR_ENDS[index % BARS] + place * (float4)(1.5f, 0, 1.5f, 0)) * height / 2;
    return segment_stroke(corner + ends.xy, corner + ends.zw, color, height / 8);
}

kernel void list_marks(const List blobs, List strokes, float4 color, bool color_by_id,
                       float thickness, float id_height, float look_ahead)
{
    const int count = begin_strokes(strokes, *blobs.count * STROKES_EACH);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        const BLOBS_RECORD blob = blobs.items[i / STROKES_EACH];
        const float2 center = place_of(blob);
        const int part = i % STROKES_EACH;
#if IS_TRACKED
        if (color_by_id)
            color.xyz = color_of_id(blob.id);
        if (part == HEADING)
            strokes.items[i] =
                segment_stroke(center, center + look_ahead * blob.velocity, color, thickness);
        if (part >= FIRST_BAR) {
            const float2 corner = blob.bounds.xy + thickness / 2 + id_height / 4;
            strokes.items[i] = bar_stroke(blob.id, part - FIRST_BAR, corner, id_height, color);
        }
#endif
        if (part == BOX)
            strokes.items[i] = box_stroke(blob.bounds, color, thickness);
        if (part == DOT)
            strokes.items[i] = thickness > 0
                                   ? circle_stroke(center, 1.5f * thickness, color, FILLED)
                                   : no_stroke();
    }
}

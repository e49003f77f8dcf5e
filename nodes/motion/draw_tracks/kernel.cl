#include "constants.h"
#include "draw.cl"
#include "reduce.cl"

/* A work-group for each record. It finds last frame's trail of that id, and moves it on by one. */
kernel void extend_trails(const List tracks, global const Trail *old_trails, global Trail *trails,
                          global const float2 *old_places, global float2 *places, List strokes,
                          int length_, int trail_count, bool color_by_id, float4 color,
                          float thickness, float radius, bool fade)
{
    local int room[TRAIL_GROUP];
    const int own = get_group_id(0);
    const bool exists =
        own * length_ < begin_strokes(strokes, min(*tracks.count, trail_count) * length_);
    const int id = exists ? tracks.items[own].id : 0;
    int old = INT_MAX;
    for (int i = get_local_id(0); exists && i < trail_count; i += TRAIL_GROUP)
        old = min(old, old_trails[i].id == id && old_trails[i].count ? i : INT_MAX);
    old = group_min_int(old, room);

    const int count = old == INT_MAX ? exists : min(old_trails[old].count + 1, length_);
    if (get_local_id(0) == 0)
        trails[own] = (Trail){id, count};
    if (color_by_id)
        color.xyz = color_of_id(id);
    for (int i = get_local_id(0); exists && i < length_; i += TRAIL_GROUP) {
        const float2 head = place_of(tracks.items[own]);
        float2 place = head;
        Stroke stroke =
            i == 0 && radius > 0 ? circle_stroke(head, radius, color, FILLED) : no_stroke();
        if (i > 0 && i < count) {
            global const float2 *past = old_places + old * length_;
            const float opacity = color.w * (fade ? 1 - (i - 1.0f) / length_ : 1);
            place = past[i - 1];
            stroke = segment_stroke(place, i > 1 ? past[i - 2] : head, (float4)(color.xyz, opacity),
                                    thickness);
        }
        places[own * length_ + i] = place;
        strokes.items[own * length_ + i] = stroke;
    }
}

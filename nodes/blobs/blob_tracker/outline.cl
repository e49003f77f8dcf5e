/* Boxes, and the outlines of blobs. */
#ifndef NODES_BLOB_TRACKER_OUTLINE_CL
#define NODES_BLOB_TRACKER_OUTLINE_CL

#include "constants.h"

#define FARTHEST_SIDE 1e6f

float squared(float value)
{
    return value * value;
}

float squared_length(float2 way)
{
    return fma(way.x, way.x, way.y * way.y);
}

bool is_finite(float2 pair)
{
    return isfinite(pair.x) && isfinite(pair.y);
}

float2 sides_of(float4 box)
{
    return box.zw - box.xy;
}

float4 box_around(float4 one, float4 other)
{
    return (float4)(fmin(one.xy, other.xy), fmax(one.zw, other.zw));
}

float4 box_within(float4 one, float4 other)
{
    return (float4)(fmax(one.xy, other.xy), fmin(one.zw, other.zw));
}

/* On each axis. Below 0 it is the gap between them. */
float2 overlap_of(float4 one, float4 other)
{
    return sides_of(box_within(one, other));
}

bool do_overlap(float4 one, float4 other)
{
    return one.x < other.z && other.x < one.z && one.y < other.w && other.y < one.w;
}

/* The share of `box` that lies in `cover`. A point lies in nothing, and covers nothing. */
float share_inside(float4 box, float4 cover)
{
    const float2 common = overlap_of(box, cover), sides = sides_of(box);
    return common.x > 0 && common.y > 0 ? common.x * common.y / fmax(sides.x * sides.y, 1.0f) : 0;
}

/* The least move that puts `box` inside `room`, or centres it where it is too large. */
float2 shift_into(float4 box, float4 room)
{
    const float2 least = room.xy - box.xy, most = room.zw - box.zw;
    const float2 middle = (least + most) / 2;
    return clamp((float2)0, fmin(least, middle), fmax(most, middle));
}

float4 box_of_bounds(float4 bounds)
{
    return (float4)(bounds.xy, bounds.xy + bounds.zw) - 0.5f;
}

/* A blob whose bounds are wild, or miss its centre, counts as a point. */
Outline outline_of_blob(BLOBS_RECORD blob)
{
    const float2 place = {blob.x, blob.y};
    const float4 box = box_of_bounds(blob.bounds);
    const bool is_sane =
        all(box.xy <= place) && all(place <= box.zw) && all(fabs(box) < FARTHEST_SIDE);
    Outline outline = {0};
    if (is_finite(place))
        outline.box = is_sane ? box : place.xyxy;
    outline.place = place;
    outline.area = max(blob.area, 0);
    return outline;
}

Outline joined(Outline whole, Outline part)
{
    whole.box = box_around(whole.box, part.box);
    whole.area += part.area;
    whole.place += (part.place - whole.place) * (part.area / fmax(whole.area, 1.0f));
    return whole;
}

#endif

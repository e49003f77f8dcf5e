#include "draw.cl"

/* Clockwise from the top left, in homogeneous coordinates. */
float3 corner_of(int index, Mat3 matrix, float2 size)
{
    const float3 corner = (float3)((float2)((index + 1) / 2 % 2, index / 2 % 2) * (size - 1), 1);
    return (float3)(dot(vload3(0, matrix.at), corner), dot(vload3(1, matrix.at), corner),
                    dot(vload3(2, matrix.at), corner));
}

/* A side that crosses the horizon has no two ends to join, and is left out. */
kernel void mark_sides(List strokes, Mat3 matrix, float2 size, bool visible, float4 color,
                       float thickness)
{
    const int side = get_global_id(0);
    if (side >= begin_strokes(strokes, visible ? 4 : 0))
        return;
    const float3 start = corner_of(side, matrix, size);
    const float3 end = corner_of(side + 1, matrix, size);
    strokes.items[side] = start.z * end.z > 0
                              ? segment_stroke(start.xy / start.z, end.xy / end.z, color, thickness)
                              : no_stroke();
}

#version 450
#extension GL_GOOGLE_include_directive : require
/* A square around each record of a list. */
#include "settings.glsl"

layout(binding = 1) readonly buffer Records {
    float numbers[];
};
layout(location = 0) out vec2 offset; /* screen pixels from the centre */
layout(location = 1) flat out float radius;

void main()
{
    int record = first + gl_InstanceIndex * stride;
    vec2 centre = (vec2(numbers[record + x_at], numbers[record + y_at]) + 0.5) * stretch;
    radius = max(size_at < 0 ? 0 : numbers[record + size_at] * stretch.x * scale / 2, 3);
    offset = (vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1) * (radius + 1);
    gl_Position = vec4((centre + offset / scale) / texture_size * 2 - 1, 0, 1);
}

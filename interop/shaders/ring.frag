#version 450
layout(location = 0) in vec2 offset;
layout(location = 1) flat in float radius;
layout(location = 0) out vec4 color;

void main()
{
    if (abs(length(offset) - radius) > 0.7)
        discard;
    color = vec4(1, 1, 0, 1);
}

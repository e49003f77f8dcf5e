#version 450
/* One triangle that covers the viewport. */
layout(location = 0) out vec2 position;

void main()
{
    position = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;
    gl_Position = vec4(position * 2 - 1, 0, 1);
}

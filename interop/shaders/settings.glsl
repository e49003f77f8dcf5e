/* As struct push_constants in internal.h. */
layout(push_constant) uniform Settings {
    vec2 texture_size;
    float scale; /* screen pixels to one of the texture's */
    int is_window;
    int first, stride, x_at, y_at, size_at; /* in floats; size_at is -1 for none */
};

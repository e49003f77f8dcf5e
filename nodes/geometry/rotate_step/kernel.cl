/* A work-group covers a square, so that it uses whole cache lines of both images. */
kernel void rotate_step(Source input, int steps, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    Quad quad;
    FOR_PIXELS (i, 4) {
        int2 at = (int2)(min(x + i, output.width - 1), y);
        if (steps & 1)
            at = (int2)(at.y, input.height - 1 - at.x);
        if (steps & 2)
            at = image_size(input) - 1 - at;
        quad.at[i] = fetch(input, at.x, at.y);
    }
    emit_quad(output, x, y, quad);
}

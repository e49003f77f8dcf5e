kernel void flip(Source input, int mode, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const int row = mode == MODE_HORIZONTAL ? y : input.height - 1 - y;
    Quad quad;
    if (mode == MODE_VERTICAL) {
        quad = fetch_quad(input, x, row);
    } else {
        FOR_PIXELS (i, 4)
            quad.at[i] = fetch(input, max(input.width - 1 - x - i, 0), row);
    }
    emit_quad(output, x, y, quad);
}

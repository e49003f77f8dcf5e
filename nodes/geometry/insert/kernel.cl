kernel void insert(Source input, const Image input2, float2 position, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const int2 within = (int2)(x, y) - convert_int2_rte(position);
    Quad quad = fetch_quad(input, x, y);
    FOR_PIXELS (i, 4)
        if (input2.is_linked && is_inside(input2, within.x + i, within.y))
            quad.at[i] = read_pixel(input2, within.x + i, within.y);
    emit_quad(output, x, y, quad);
}

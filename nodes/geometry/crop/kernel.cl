kernel void crop(Source input, float2 position, int border, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const int2 corner = convert_int2_rte(position);
    const int row = border_index(corner.y + y, input.height, border);
    Quad quad;
    FOR_PIXELS (i, 4) {
        const int column = border_index(corner.x + x + i, input.width, border);
        const float4 pixel = fetch(input, max(column, 0), max(row, 0));
        quad.at[i] = (column | row) < 0 ? (float4)(0) : pixel;
    }
    emit_quad(output, x, y, quad);
}

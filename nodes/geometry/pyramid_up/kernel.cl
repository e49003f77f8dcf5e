/* OpenCV's border: mirrored before the first pixel, and repeated after the last. */
int inside(int at, int size)
{
    return min((int)abs(at), size - 1);
}

/* The filter 1 4 6 4 1 over pixels with zeros between them: on a pixel, and between two. */
float4 on_pixel(float4 before, float4 own, float4 after)
{
    return fma(own, 0.75f, (before + after) * 0.125f);
}

float4 between(float4 before, float4 after)
{
    return (before + after) * 0.5f;
}

Quad widen_row(Image input, int x, int y)
{
    float4 at[4];
    FOR_PIXELS (i, 4)
        at[i] = read_pixel(input, inside(x - 1 + i, input.width), inside(y, input.height));
    const Quad quad = {{on_pixel(at[0], at[1], at[2]), between(at[1], at[2]),
                        on_pixel(at[1], at[2], at[3]), between(at[2], at[3])}};
    return quad;
}

kernel void pyramid_up(const Image input, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1) * 2;
    if (!is_inside(output, x, y))
        return;
    const Quad above = widen_row(input, x / 2, y / 2 - 1);
    const Quad own = widen_row(input, x / 2, y / 2);
    const Quad below = widen_row(input, x / 2, y / 2 + 1);
    Quad even, odd;
    FOR_PIXELS (i, 4) {
        even.at[i] = on_pixel(above.at[i], own.at[i], below.at[i]);
        odd.at[i] = between(own.at[i], below.at[i]);
    }
    emit_quad(output, x, y, even);
    if (y + 1 < output.height)
        emit_quad(output, x, y + 1, odd);
}

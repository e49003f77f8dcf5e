/* The columns lie in a ring, so that a frame writes one of them and moves none. */
kernel void record_column(const Image input, Image columns, int age)
{
    const int y = get_global_id(0);
    if (y < input.height)
        write_pixel(columns, age % columns.width, y, read_pixel(input, input.width / 2, y));
}

kernel void unroll(const Image columns, Sink output, int age)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (is_inside(output, x, y))
        emit(output, x, y, read_pixel(columns, (age % columns.width + 1 + x) % columns.width, y));
}

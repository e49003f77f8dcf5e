kernel void sample_or_hold(Source input, Image held, Sink output, bool sample_, int age,
                           bool new_frame)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const bool takes = sample_ || (age == 0 && new_frame);
    const Quad pixels = takes ? fetch_quad(input, x, y) : read_pixels(held, x, y, 4);
    if (takes)
        write_pixels(held, x, y, 4, pixels);
    emit_quad(output, x, y, pixels);
}

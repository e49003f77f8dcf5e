/* The frames lie one after another in plain memory, as they would be too high for one image. */
Image frame_in(global uchar *ring, int slot, Image model, int pitch)
{
    return image_at(ring + (size_t)slot * model.height * pitch, (int4)(image_size(model), pitch, 0),
                    INPUT_FORMAT, INPUT_FORMAT, 0, false, true);
}

/* The slot is counted apart from `age`, which jumps when it wraps. */
kernel void store_and_recall(Source input, global uchar *ring, global const int *last_slot,
                             global int *slot, int pitch, Sink output, int delay, int max_delay,
                             int age)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const int own = *last_slot < max_delay ? *last_slot + 1 : 0;
    const int back = min(delay, min(max_delay, age));
    const int recalled = own < back ? own - back + max_delay + 1 : own - back;
    const Quad newest = fetch_quad(input, x, y);
    const Quad pixels =
        back ? read_pixels(frame_in(ring, recalled, input, pitch), x, y, 4) : newest;
    write_pixels(frame_in(ring, own, input, pitch), x, y, 4, newest);
    emit_quad(output, x, y, pixels);
    if (x == 0 && y == 0)
        *slot = own;
}

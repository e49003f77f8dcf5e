/* What the host does for `reset`, where only the device knows of it. */

/* A list's or matrix's `header` lies in front of its data, and begins with its two counts. */
kernel void clear_state(bool reset, global uint *words, int header, int bytes, int rows)
{
    if (!reset)
        return;
    for (int i = get_global_id(0); i < bytes / 4; i += get_global_size(0))
        words[i] = 0;
    if (get_global_id(0) > 0)
        return;
    for (int i = bytes / 4 * 4; i < bytes; i++)
        ((global uchar *)words)[i] = 0;
    if (header)
        words[-header / 4] = words[1 - header / 4] = rows;
}

/* `frames` is the age as the host counts it, which goes back after a year. */
kernel void count_age(bool reset, int frames, bool is_new, global int *last_reset, global int *age,
                      global int *new_frame)
{
    if (reset || frames < *last_reset)
        *last_reset = reset ? frames : frames / 2;
    *age = frames - *last_reset;
    *new_frame = reset || is_new;
}

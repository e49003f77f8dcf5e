kernel void find(const Image input, List marks)
{
    if (get_global_id(0) > 0)
        return;
    int found = 0;
    for (int y = 0; y < input.height; y++) {
        for (int x = 0; x < input.width; x++) {
            const Mark mark = {ROW(uchar, input, y)[x], (float2)(x, y)};
            if (mark.level && found < marks.capacity)
                marks.items[found] = mark;
            found += mark.level > 0;
        }
    }
    *marks.count = min(found, marks.capacity);
    *marks.found = found;
}

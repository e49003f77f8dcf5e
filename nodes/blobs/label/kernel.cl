#include "blobs/regions.cl"

kernel void choose_all(const Image bits, global int *parents, global Roots *roots,
                       global int *totals)
{
    local int space[SCAN_SPACE];
    const int2 word = own_word(bits);
    uint chosen = 0;
    FOR_BITS (start, run_starts(word_at(bits, word.x, word.y))) {
        const int run = run_from(bits, 32 * word.x + start, word.y);
        chosen |= flatten(parents, run) == run ? bit_of_run(run) : 0;
    }
    choose_roots(chosen, roots, totals, space);
}

kernel void paint_labels(const Image bits, global const int *parents, global const Roots *roots,
                         Image output)
{
    const int x = 4 * get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const uint four = word_at(bits, x / 32, y) >> (x % 32) & 15;
    int4 labels = 0;
    FOR_BITS (start, run_starts(four)) {
        const int label = 1 + region_number(roots, parents[run_at(bits, x + start, y)]);
        labels |= label & ((run_bits(four, start) & (uint4)(1, 2, 4, 8)) != 0);
    }
    ROW(int4, output, y)[x / 4] = labels;
}

/* Numbers the regions of a mask in reading order. A node's own kernel chooses which of them, with
 * choose_roots(), and number_roots follows. */
#include "blobs/mask.cl"

/* One for each word of the mask. */
typedef struct {
    uint chosen; /* a bit for each run that is the root of a chosen region */
    int before;  /* how many earlier words have */
} Roots;

uint bit_of_run(int run)
{
    return 1u << (run % RUNS_IN_WORD);
}

/* Points a run straight at its root, which spares later passes the search. */
int flatten(global int *parents, int run)
{
    return parents[run] = root_of(parents, run);
}

void choose_roots(uint chosen, global Roots *roots, global int *totals, local int *space)
{
    roots[get_global_id(0)].chosen = chosen;
    scan_tally(popcount(chosen), totals, space);
}

kernel void number_roots(global Roots *roots, global const int *totals, global int *region_count)
{
    local int space[SCAN_SPACE];
    const Scan place = scan_place(popcount(roots[get_global_id(0)].chosen), totals, space);
    roots[get_global_id(0)].before = place.before;
    if (get_global_id(0) == get_global_size(0) - 1)
        *region_count = place.total;
}

/* From 0, or -1 for a region that was not chosen. */
int region_number(global const Roots *roots, int root)
{
    const Roots word = roots[root / RUNS_IN_WORD];
    const uint bit = bit_of_run(root);
    return word.chosen & bit ? word.before + popcount(word.chosen & (bit - 1)) : -1;
}

/* The connected components of a mask, in two launches whatever their shapes.
 *
 * The mask is an Image of bits: pixel x of a row is bit x % 32 of its word x / 32, so it can also
 * be written as bytes of 8 pixels. Bits past the right edge must be 0. A row of set bits within a
 * word is a run, and runs are what is joined, so that empty and solid areas both cost next to
 * nothing. Each tile is solved in local memory, and then the seams between tiles are joined, by
 * the lock-free union of Jaiganesh and Burtscher, "A High-Performance Connected Components
 * Implementation for GPUs" (2018).
 *
 * Include this file and call plan_components() of blobs/components.h. A later kernel takes
 * `const Image bits, global const int *parents`, and
 *
 *     root_of(parents, run_at(bits, x, y))
 *
 * is the first run, in reading order, of the component that holds that set pixel. With seeds, all
 * components that hold a seed have the root SEEDED instead; seeded_pixels() is then hysteresis. */
#include "bits.cl"
#include "blobs/component_constants.h"
#include "group.cl"

#define SEEDED (-1)

/* 0 outside the mask. */
uint word_at(Image bits, int column, int y)
{
    return is_inside(bits, column, y) ? ROW(uint, bits, y)[column] : 0;
}

/* Each bit is that of the pixel to its left, or to its right. */
uint word_to_left(Image bits, int column, int y)
{
    return word_at(bits, column, y) << 1 | word_at(bits, column - 1, y) >> 31;
}

uint word_to_right(Image bits, int column, int y)
{
    return word_at(bits, column, y) >> 1 | word_at(bits, column + 1, y) << 31;
}

uint run_starts(uint word)
{
    return word & ~(word << 1);
}

/* The bits of the run that starts at bit `start`. Adding 1 there carries through all of them. */
uint run_bits(uint word, int start)
{
    return word & ~(word + (1u << start));
}

/* Where the run that holds a set pixel starts. `word` is that of the pixel. */
int start_in_word(uint word, int x)
{
    return (x & ~31) + 32 - clz(~word & ((1u << (x & 31)) - 1));
}

int run_start(Image bits, int x, int y)
{
    return start_in_word(ROW(uint, bits, y)[x >> 5], x);
}

/* Runs start at least two pixels apart, so half the position tells them apart. */
int run_from(Image bits, int start, int y)
{
    return y * bits.width * RUNS_IN_WORD + (start >> 1);
}

int run_at(Image bits, int x, int y)
{
    return run_from(bits, run_start(bits, x, y), y);
}

int root_of(global const int *parents, int run)
{
    for (int parent; run != SEEDED && (parent = parents[run]) != run;)
        run = parent;
    return run;
}

/* Which of `count` pixels from (x, y) on are connected to a seed, as bits from the lowest. They
 * must lie in one word. */
uint seeded_pixels(Image bits, global const int *parents, int x, int y, int count)
{
    const uint word = ROW(uint, bits, y)[x >> 5] >> (x & 31) & ~0u >> (32 - count);
    uint seeded = 0;
    FOR_BITS (start, run_starts(word))
        if (root_of(parents, run_at(bits, x + start, y)) == SEEDED)
            seeded |= run_bits(word, start);
    return seeded;
}

/* A pixel is joined to these earlier neighbours: left, upper left, upper and upper right. */
int2 link_step(int direction)
{
    return direction == 0 ? (int2)(-1, 0) : (int2)(direction - 2, -1);
}

/* The pixels of a word that need a link in a direction: none that other links imply. `row` is that
 * word between its two neighbours, and `row_above` the three above them. */
uint links_of(uint3 row, uint3 row_above, int direction, bool has_diagonals)
{
    const uint here = row.y, left = here << 1 | row.x >> 31, right = here >> 1 | row.z << 31;
    const uint above = row_above.y, above_left = above << 1 | row_above.x >> 31;
    const uint alone = has_diagonals ? here & ~above : 0;
    switch (direction) {
    case 0: return here & left & 1 & ~(above & above_left);
    case 1: return alone & above_left & ~left;
    case 2: return here & above & ~(left & above_left & ~1u);
    default: return alone & (above >> 1 | row_above.z << 31) & ~right;
    }
}

/* ---- Within a tile ------------------------------------------------------------------------- */

/* The tile's words have zeros above them and on both sides. */
#define JOIN_PITCH (COMPONENT_TILE_WORDS + 2)
#define JOIN_WORDS (COMPONENT_TILE_WORDS * COMPONENT_TILE_ROWS)
#define JOIN_ROW_RUNS (COMPONENT_TILE_WORDS * RUNS_IN_WORD)
#define JOIN_RUNS (COMPONENT_TILE_ROWS * JOIN_ROW_RUNS)

int tile_run_at(local const uint *words, int2 pixel)
{
    const uint word = words[(pixel.y + 1) * JOIN_PITCH + (pixel.x >> 5) + 1];
    return pixel.y * JOIN_ROW_RUNS + (start_in_word(word, pixel.x) >> 1);
}

/* Points a run at its root. Work-items on one long path halve it for each other. */
int flatten_in_tile(volatile local int *tile, int run)
{
    int root = tile[run];
    for (int next; root != SEEDED && (next = tile[root]) != root;)
        tile[run] = root = next;
    return root;
}

/* Rem's union with splicing: the later of two runs takes the earlier as its parent if that is lower
 * than its own, and what remains is to join those two. One plain loop keeps a GPU's work-items in
 * step. */
void unite_in_tile(volatile local int *tile, int one, int other)
{
    while (one != other) {
        const int later = max(one, other);
        other = min(one, other);
        one = atomic_min(tile + later, other);
        one = one == later ? other : one;
    }
}

/* Four work-items have a word: each a direction of its links, and a byte of its runs. Few words
 * have many links, so they are queued and shared out. Most merely hang a run under the one above,
 * which a first round does without searching, leaving short paths for the second. */
kernel void join_tiles(const Image bits, const Image seeds, int has_seeds, int has_diagonals,
                       global int *parents)
{
    local uint words[(COMPONENT_TILE_ROWS + 1) * JOIN_PITCH];
    local int tile[JOIN_RUNS];
    local ushort2 links[2 * JOIN_RUNS]; /* those between two rows never cross or repeat */
    local int link_count;
    const int own = place_in_group();
    const int part = own / JOIN_WORDS;
    const int2 corner =
        (int2)(get_group_id(0) * COMPONENT_TILE_WORDS, get_group_id(1) * COMPONENT_TILE_ROWS);
    const int2 place = (int2)(own % COMPONENT_TILE_WORDS, own % JOIN_WORDS / COMPONENT_TILE_WORDS);
    const int first_run = place.y * JOIN_ROW_RUNS + place.x * RUNS_IN_WORD;
    const int column = corner.x + place.x, y = corner.y + place.y;
    const uint word = word_at(bits, column, y);
    const uint seeded = has_seeds ? word_at(seeds, column, y) : 0;
    const uint starts = run_starts(word) & 0xFFu << 8 * part;
    local uint *centre = words + (place.y + 1) * JOIN_PITCH + place.x + 1;
    if (part == 0)
        *centre = word;
    if (part == 1)
        centre[place.x == 0 ? -1 : 1] = 0;
    if (own < JOIN_PITCH)
        words[own] = 0;
    if (own == 0)
        link_count = 0;
    FOR_BITS (start, starts)
        tile[first_run + start / 2] =
            run_bits(word, start) & seeded ? SEEDED : first_run + start / 2;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint linked =
        links_of(vload3(0, centre - 1), vload3(0, centre - 1 - JOIN_PITCH), part, has_diagonals);
    int next = linked ? atomic_add(&link_count, popcount(linked)) : 0;
    FOR_BITS (bit, linked)
        links[next++] = (ushort2)(32 * place.x + bit, 4 * place.y + part);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = own; i < link_count; i += 4 * JOIN_WORDS) {
        const int2 pixel = (int2)(links[i].x, links[i].y / 4);
        const int run = tile_run_at(words, pixel);
        const int earlier = tile_run_at(words, pixel + link_step(links[i].y % 4));
        links[i] = (ushort2)(run, earlier);
        atomic_min(tile + run, earlier);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = own; i < link_count; i += 4 * JOIN_WORDS)
        flatten_in_tile(tile, links[i].x);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = own; i < link_count; i += 4 * JOIN_WORDS)
        unite_in_tile(tile, tile[links[i].x], tile[links[i].y]);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_BITS (start, starts) {
        const int root = flatten_in_tile(tile, first_run + start / 2);
        parents[run_from(bits, 32 * column + start, y)] =
            root == SEEDED ? SEEDED
                           : run_from(bits, 32 * corner.x, corner.y + root / JOIN_ROW_RUNS) +
                                 root % JOIN_ROW_RUNS;
    }
}

/* ---- Between tiles ------------------------------------------------------------------------- */

/* A parent is always lower than its child, and here only a root is ever given a new tree. So the
 * paths that a search shortens stay valid whatever other work-items do. */
int find_shortening(volatile global int *parents, int run)
{
    for (int child = SEEDED; run != SEEDED;) {
        const int parent = parents[run];
        if (parent == run)
            break;
        if (child != SEEDED)
            parents[child] = parent;
        child = run, run = parent;
    }
    return run;
}

void unite(volatile global int *parents, int one, int other)
{
    while ((one = find_shortening(parents, one)) != (other = find_shortening(parents, other))) {
        const int later = max(one, other);
        if (atomic_cmpxchg(parents + later, later, min(one, other)) == later)
            break;
    }
}

uint3 words_around(Image bits, int column, int y)
{
    return (uint3)(word_at(bits, column - 1, y), word_at(bits, column, y),
                   word_at(bits, column + 1, y));
}

/* Each row of the grid is a seam: first those between rows of tiles, then those between columns.
 * A work-item has one pixel, below the seam or to its right. */
kernel void join_seams(const Image bits, int has_diagonals, global int *parents)
{
    const int along = get_global_id(0);
    const int seam = get_global_id(1) + 1;
    const int upright_seam = seam - (bits.height - 1) / COMPONENT_TILE_ROWS;
    const bool is_upright = upright_seam > 0;
    const int x = is_upright ? upright_seam * COMPONENT_TILE_WORDS * 32 : along;
    const int y = is_upright ? along : seam * COMPONENT_TILE_ROWS;
    const uint3 row = words_around(bits, x / 32, y), row_above = words_around(bits, x / 32, y - 1);

    /* A link to the left may rely on the one above it only within a tile. The link to the upper
     * right crosses an upright seam from the other side. */
    const uint3 above_in_tile = y % COMPONENT_TILE_ROWS ? row_above : 0;
    const uint left = is_upright ? links_of(row, above_in_tile, 0, has_diagonals) & 1 : 0;
    const uint above_left = links_of(row, row_above, 1, has_diagonals) >> x % 32 & 1;
    const uint above = is_upright ? 0 : links_of(row, row_above, 2, has_diagonals) >> x % 32 & 1;
    const uint above_right = is_upright ? links_of(row.xxy, row_above.xxy, 3, has_diagonals) >> 31
                                        : links_of(row, row_above, 3, has_diagonals) >> x % 32 & 1;
    FOR_BITS (direction, left | above_left << 1 | above << 2 | above_right << 3) {
        const int from = x - (is_upright && direction == 3);
        const int2 other = (int2)(from, y) + link_step(direction);
        unite(parents, run_at(bits, from, y), run_at(bits, other.x, other.y));
    }
}

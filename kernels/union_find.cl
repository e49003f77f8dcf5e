/* The connected components of a mask, in two launches whatever their shapes.
 *
 * The mask is an Image of bits: pixel x of a row is bit x % 32 of its word x / 32, so it can also
 * be written as bytes of 8 pixels. Bits past the right edge must be 0. A row of set bits within a
 * word is a run, and runs are what is joined, so that empty and solid areas both cost next to
 * nothing. Each tile is solved in local memory, and then the seams between tiles are joined, by
 * the lock-free union of Jaiganesh and Burtscher, "A High-Performance Connected Components
 * Implementation for GPUs" (2018).
 *
 * Include this file and call plan_components() of nodes/blobs/components.h. A later kernel takes
 * `const Image bits, global const int *parents`, and
 *
 *     root_of(parents, run_at(bits, x, y))
 *
 * is the first run, in reading order, of the component that holds that set pixel. With seeds, all
 * components that hold a seed have the root SEEDED instead; seeded_pixels() is then hysteresis. */

#define SEEDED (-1)

/* As in components.h. */
#define COMPONENT_TILE_WORDS 2
#define COMPONENT_TILE_ROWS 32
#define RUNS_IN_WORD 16

#define TILE_ROW_RUNS (COMPONENT_TILE_WORDS * RUNS_IN_WORD)

int lowest_bit(uint word)
{
    return 31 - clz(word & -word);
}

/* Goes through the set bits of `word`, from the lowest. */
#define FOR_BITS(bit, word)                                                                        \
    for (uint bit##_left = (word), bit; bit = lowest_bit(bit##_left), bit##_left;                  \
         bit##_left &= bit##_left - 1)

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

/* Where the run that holds a set pixel starts. */
int run_start(Image bits, int x, int y)
{
    const uint gaps_before = ~ROW(uint, bits, y)[x >> 5] & ((1u << (x & 31)) - 1);
    return (x & ~31) + 32 - clz(gaps_before);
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

/* A parent is always lower than its child, and only a root is ever given a new tree. So the paths
 * that a search shortens stay valid whatever other work-items do. OpenCL C 1.2 has no pointer that
 * suits both address spaces. */
#define DEFINE_UNION(space)                                                                        \
    int find_##space(volatile space int *parents, int run)                                         \
    {                                                                                              \
        for (int child = SEEDED; run != SEEDED;) {                                                 \
            const int parent = parents[run];                                                       \
            if (parent == run)                                                                     \
                break;                                                                             \
            if (child != SEEDED)                                                                   \
                parents[child] = parent;                                                           \
            child = run, run = parent;                                                             \
        }                                                                                          \
        return run;                                                                                \
    }                                                                                              \
                                                                                                   \
    void unite_##space(volatile space int *parents, int one, int other)                            \
    {                                                                                              \
        while ((one = find_##space(parents, one)) != (other = find_##space(parents, other))) {     \
            const int later = max(one, other);                                                     \
            if (atomic_cmpxchg(parents + later, later, min(one, other)) == later)                  \
                break;                                                                             \
        }                                                                                          \
    }

DEFINE_UNION(local)
DEFINE_UNION(global)

/* A pixel is joined to these earlier neighbours: left, upper left, upper and upper right. */
int2 link_step(int direction)
{
    return direction == 0 ? (int2)(-1, 0) : (int2)(direction - 2, -1);
}

/* The pixels of a word that need a link in a direction: none that other links imply. */
uint links_of(Image bits, int column, int y, int direction, bool has_diagonals)
{
    const uint here = word_at(bits, column, y);
    const uint above = word_at(bits, column, y - 1);
    const uint left = word_to_left(bits, column, y);
    const uint above_left = word_to_left(bits, column, y - 1);
    const uint alone = has_diagonals ? here & ~above : 0;
    switch (direction) {
    case 0: return here & left & 1 & ~(y % COMPONENT_TILE_ROWS ? above & above_left : 0);
    case 1: return alone & above_left & ~left;
    case 2: return here & above & ~(left & above_left & ~1u);
    default: return alone & word_to_right(bits, column, y - 1) & ~word_to_right(bits, column, y);
    }
}

/* The pixels of a word whose neighbour in a direction lies in another tile. */
uint seam_of(int column, int y, int direction)
{
    const int2 step = link_step(direction);
    const int in_tile = column % COMPONENT_TILE_WORDS;
    if (step.y < 0 && y % COMPONENT_TILE_ROWS == 0)
        return ~0u;
    if (step.x < 0)
        return in_tile == 0;
    return step.x > 0 && in_tile == COMPONENT_TILE_WORDS - 1 ? 1u << 31 : 0;
}

int tile_run_from(int start, int y)
{
    return y % COMPONENT_TILE_ROWS * TILE_ROW_RUNS + (start >> 1) % TILE_ROW_RUNS;
}

int tile_run_at(Image bits, int x, int y)
{
    return tile_run_from(run_start(bits, x, y), y);
}

/* A work-item has one byte of a word: the busiest one decides how long the launch takes. */
kernel void join_tiles(const Image bits, const Image seeds, int has_seeds, int has_diagonals,
                       global int *parents)
{
    local int tile[COMPONENT_TILE_ROWS * TILE_ROW_RUNS];
    const int column = get_global_id(0) / 4;
    const int shift = get_global_id(0) % 4 * 8;
    const int y = get_global_id(1);
    const int x = 32 * column;
    const uint word = word_at(bits, column, y);
    const uint starts = run_starts(word) & 0xFFu << shift;
    const uint seeded = has_seeds ? word_at(seeds, column, y) : 0;
    FOR_BITS (start, starts) {
        const int run = tile_run_from(x + start, y);
        tile[run] = run_bits(word, start) & seeded ? SEEDED : run;
    }
    uint links = 0; /* a byte for each direction */
    if (word >> shift & 0xFF) {
        UNROLL for (int direction = 0; direction < 4; direction++)
        {
            const uint inner = links_of(bits, column, y, direction, has_diagonals) &
                               ~seam_of(column, y, direction);
            links |= (inner >> shift & 0xFF) << 8 * direction;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_BITS (link, links) {
        const int2 pixel = (int2)(x + shift + link % 8, y);
        const int2 other = pixel + link_step(link / 8);
        unite_local(tile, tile_run_at(bits, pixel.x, y), tile_run_at(bits, other.x, other.y));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int corner = run_from(bits, get_group_id(0) * COMPONENT_TILE_WORDS * 32,
                                get_group_id(1) * COMPONENT_TILE_ROWS);
    FOR_BITS (start, starts) {
        const int root = find_local(tile, tile_run_from(x + start, y));
        const int offset = run_from(bits, 0, root / TILE_ROW_RUNS) + root % TILE_ROW_RUNS;
        parents[run_from(bits, x + start, y)] = root == SEEDED ? SEEDED : corner + offset;
    }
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

    /* The link to the upper right crosses an upright seam from the other side. */
    uint links = 0;
    UNROLL for (int direction = 0; direction < 4; direction++)
    {
        const int from = x - (is_upright && direction == 3);
        if (direction != (is_upright ? 2 : 0))
            links |= (links_of(bits, from / 32, y, direction, has_diagonals) >> from % 32 & 1)
                     << direction;
    }
    FOR_BITS (direction, links) {
        const int from = x - (is_upright && direction == 3);
        const int2 other = (int2)(from, y) + link_step(direction);
        unite_global(parents, run_at(bits, from, y), run_at(bits, other.x, other.y));
    }
}

/* Searches twice: to count the matches, and then to write each into its place. */
#include "features/search.cl"

bool is_match(Neighbour neighbour, Matrix mask, float max_distance)
{
    return neighbour < NO_NEIGHBOUR && neighbour_distance(neighbour) <= max_distance &&
           is_allowed(mask, get_global_id(0), (int)neighbour);
}

/* `amounts` is indexed by slice, then query. */
kernel void count_matches(const Matrix query, const Matrix train, const Matrix mask,
                          float max_distance, global int *amounts)
{
    local uint4 tile[TILE_ROWS * BLOCKS];
    int amount = 0;
    for (Search search = begin_search(query, train); next_tile(&search, train, tile);)
        for (int i = 0; i < search.rows; i++)
            amount += is_match(neighbour_in_tile(&search, tile, i), mask, max_distance);
    if ((int)get_global_id(0) < *query.count)
        amounts[get_group_id(1) * query.rows + get_global_id(0)] = amount;
}

int amount_before(int slice, Matrix query, global const int *amounts)
{
    int amount = 0;
    if ((int)get_global_id(0) < *query.count)
        for (int i = 0; i < slice; i++)
            amount += amounts[i * query.rows + get_global_id(0)];
    return amount;
}

kernel void tally_matches(const Matrix query, global const int *amounts, global int *totals)
{
    local int space[SCAN_SPACE];
    scan_tally(amount_before(SLICES, query, amounts), totals, space);
}

/* A query's span is where its matches start, and how many they are. */
kernel void place_matches(const Matrix query, global const int *amounts, global const int *totals,
                          global int2 *spans, List matches, global int *overflow)
{
    local int space[SCAN_SPACE];
    const int amount = amount_before(SLICES, query, amounts);
    const Scan place = scan_place(amount, totals, space);
    if ((int)get_global_id(0) < *query.count)
        spans[get_global_id(0)] = (int2)(place.before, amount);
    scan_finish(place, matches.capacity, matches.count, matches.found);
    if (get_global_id(0) == get_global_size(0) - 1)
        *overflow = place.total > matches.capacity;
}

/* `unsorted` has room for all of the query at which the list runs out, so that it keeps its
 * nearest. */
kernel void gather_matches(const Matrix query, const Matrix train, const Matrix mask,
                           float max_distance, int max_count, global const int *amounts,
                           global const int2 *spans, global ulong *unsorted)
{
    local uint4 tile[TILE_ROWS * BLOCKS];
    const int own = get_global_id(0);
    const bool fits = own < *query.count && spans[own].x < max_count;
    /* PoCL 3.1 miscompiles a test of `fits` inside the loop. */
    const float reach = fits ? max_distance : -1;
    int place = fits ? spans[own].x + amount_before(get_group_id(1), query, amounts) : 0;
    for (Search search = begin_search(query, train); next_tile(&search, train, tile);)
        for (int i = 0; i < search.rows; i++) {
            const Neighbour neighbour = neighbour_in_tile(&search, tile, i);
            if (is_match(neighbour, mask, reach))
                unsorted[place++] = neighbour;
        }
}

/* A column of work-items for each query. A match's rank is the number of nearer ones. */
kernel void sort_matches(const Matrix query, const Matrix train, global const int2 *spans,
                         global const ulong *unsorted, List matches)
{
    const int own = get_global_id(0);
    if (own >= *query.count || spans[own].x >= matches.capacity)
        return;
    const int2 span = spans[own];
    for (int i = get_global_id(1); i < span.y; i += get_global_size(1)) {
        const Neighbour neighbour = unsorted[span.x + i];
        int place = span.x;
        for (int other = 0; other < span.y; other++)
            place += unsorted[span.x + other] < neighbour;
        if (place < matches.capacity)
            matches.items[place] = match_of(own, neighbour, train);
    }
}

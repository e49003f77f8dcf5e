/* Compares every query descriptor with every train descriptor. search.h plans it.
 *
 * A work-item keeps one query in registers, and its group passes one slice of the train set through
 * local memory. The slices are there to fill the device; a later kernel joins their results.
 *
 * search.h defines DESCRIPTOR_BYTES, ARE_FLOATS, METRIC and IS_COLLECTION. */
#include "features/descriptors.cl"
#include "features/search_constants.h"
#include "group.cl"
#include "scan.cl"

/* Descriptors are handled in blocks of 16 bytes, filled up with zeros. */
#define BLOCKS ((DESCRIPTOR_BYTES + 15) / 16)
#define TILE_ROWS (BLOCKS <= 16 ? 64 : 1024 / BLOCKS)

#if BLOCKS <= 32
#define FOR_BLOCKS(block) UNROLL for (int block = 0; block < BLOCKS; block++)
#else
#define FOR_BLOCKS(block) for (int block = 0; block < BLOCKS; block++)
#endif

/* A distance and a train row, as one number that sorts by both. L2 distances are still squared. */
typedef ulong Neighbour;
#define NO_NEIGHBOUR 0x7F80000000000000ul /* infinitely far, and nearer than NaN */

uint read_word(Matrix descriptors, int row, int word)
{
    if (DESCRIPTOR_BYTES % 4 == 0)
        return 4 * word < DESCRIPTOR_BYTES ? ROW(uint, descriptors, row)[word] : 0;
    uint bytes = 0;
    for (int i = 4 * word; i < min(4 * word + 4, DESCRIPTOR_BYTES); i++)
        bytes = bytes << 8 | ROW(uchar, descriptors, row)[i];
    return bytes;
}

void read_descriptor(uint4 *blocks, Matrix descriptors, int row)
{
    FOR_BLOCKS (block) {
        blocks[block] = (uint4)(read_word(descriptors, row, 4 * block),
                                read_word(descriptors, row, 4 * block + 1),
                                read_word(descriptors, row, 4 * block + 2),
                                read_word(descriptors, row, 4 * block + 3));
    }
}

float distance_between(const uint4 *query, local const uint4 *train)
{
    float4 floats = 0;
    uint4 wholes = 0;
    FOR_BLOCKS (block) {
        if (METRIC == NORM_HAMMING) {
            wholes += popcount(query[block] ^ train[block]);
        } else if (ARE_FLOATS) {
            const float4 gap = as_float4(query[block]) - as_float4(train[block]);
            floats = METRIC == NORM_L1 ? floats + fabs(gap) : fma(gap, gap, floats);
        } else {
            uint16 gap =
                convert_uint16(abs_diff(as_uchar16(query[block]), as_uchar16(train[block])));
            gap = METRIC == NORM_L1 ? gap : gap * gap;
            wholes += gap.lo.lo + gap.lo.hi + gap.hi.lo + gap.hi.hi;
        }
    }
    return ARE_FLOATS ? floats.x + floats.y + floats.z + floats.w
                      : wholes.x + wholes.y + wholes.z + wholes.w;
}

/* What lies beyond the mask is allowed. */
bool is_allowed(Matrix mask, int query, int train)
{
    return !mask.is_linked || query >= mask.rows || train >= mask.columns ||
           ROW(uchar, mask, query)[train];
}

float neighbour_distance(Neighbour neighbour)
{
    const float distance = as_float((uint)(neighbour >> 32));
    return METRIC == NORM_L2 ? sqrt(distance) : distance;
}

Match match_of(int query, Neighbour neighbour, Matrix train)
{
    const int2 origin =
        IS_COLLECTION ? origin_of(train, (int)neighbour) : (int2)(0, (int)neighbour);
    const Match match = {query, origin.y, origin.x, neighbour_distance(neighbour)};
    return match;
}

/* A work-item's walk through its group's slice:
 *
 *     for (Search search = begin_search(query, train); next_tile(&search, train, tile);)
 *         for (int i = 0; i < search.rows; i++)
 *             ... neighbour_in_tile(&search, tile, i) ... */
typedef struct {
    uint4 query[BLOCKS];
    int first, rows; /* of the train set, in the tile */
    int end;
} Search;

Search begin_search(Matrix query, Matrix train)
{
    const bool has_queries = (int)get_group_id(0) * SEARCH_GROUP < *query.count;
    const int length = has_queries ? (*train.count + SLICES - 1) / SLICES : 0;
    Search search;
    search.first = get_group_id(1) * length;
    search.rows = 0;
    search.end = min(search.first + length, *train.count);
    if (has_queries)
        read_descriptor(search.query, query, min((int)get_global_id(0), *query.count - 1));
    return search;
}

bool next_tile(Search *search, Matrix train, local uint4 *tile)
{
    search->first += search->rows;
    search->rows = min(search->end - search->first, TILE_ROWS);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_ROW_SHARE (i, search->rows * 4 * BLOCKS, SEARCH_GROUP)
        ((local uint *)tile)[i] =
            read_word(train, search->first + i / (4 * BLOCKS), i % (4 * BLOCKS));
    barrier(CLK_LOCAL_MEM_FENCE);
    return search->rows > 0;
}

Neighbour neighbour_in_tile(const Search *search, local const uint4 *tile, int row)
{
    const float distance = distance_between(search->query, tile + row * BLOCKS);
    return upsample(as_uint(distance), (uint)(search->first + row));
}

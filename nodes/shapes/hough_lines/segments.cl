/* Segments, with no random order. A work-item walks along each band, and bids for the pixels of
 * each long enough stretch. The stretch with the most pixels wins them. A second walk, over what
 * each band has won, gives the segments. */
#include "bands.cl"
#include "screening.cl"

/* A bid is a stretch's pixels, and then its band's angle and whether that is an odd one. The two
 * tell apart all bands that cross one pixel. */
#define BAND_BITS 12

#define OWNERS_AT_ONCE 4 /* so that their loads overlap */

/* The low bits of the bids of the work-item's band. */
uint own_name(void)
{
    return get_global_id(1) * 2 + get_global_id(0) % 2;
}

global uint *owner_at(Image owners, Band band, int step, int side)
{
    const int2 pixel = pixel_at(band, step, side);
    return ROW(uint, owners, pixel.y) + pixel.x;
}

/* The pairs that the band has won. */
uint won_pairs_from(Band band, int first, Image owners)
{
    const uint pairs = pairs_from(band, first);
    uint won = 0;
    for (uint left = pairs; left;) {
        UNROLL
        for (int i = 0; i < OWNERS_AT_ONCE; i++) {
            const int bit = lowest_bit(left ? left : pairs);
            const uint bid = *owner_at(owners, band, first + bit / 2, bit % 2);
            won |= (uint)((bid != 0) & (bid % (1 << BAND_BITS) == own_name())) << bit;
            left &= left - 1;
        }
    }
    return won;
}

/* Its ends are twice their step, plus their side. */
typedef struct {
    int first, last;
    int filled; /* steps */
} Stretch;

int2 first_pixel(Band band, Stretch stretch)
{
    return pixel_at(band, stretch.first / 2, stretch.first % 2);
}

int2 last_pixel(Band band, Stretch stretch)
{
    return pixel_at(band, stretch.last / 2, stretch.last % 2);
}

float length_of(Band band, Stretch stretch)
{
    return length(convert_float2(last_pixel(band, stretch) - first_pixel(band, stretch)));
}

bool is_segment(Band band, Stretch stretch, float min_length, float min_fill)
{
    const int steps = stretch.last / 2 - stretch.first / 2 + 1;
    return stretch.filled > 1 && 2 * steps >= min_length && stretch.filled >= min_fill * steps &&
           length_of(band, stretch) >= min_length;
}

/* Takes the first run of filled steps out of the pairs that start at `step`. */
Stretch take_run(uint *pairs, int step)
{
    const uint filled = 3 * ((*pairs | *pairs >> 1) & 0x55555555u);
    const uint steps = filled & ~(filled + (filled & -filled));
    const uint pixels = *pairs & steps;
    const Stretch run = {2 * step + lowest_bit(pixels), 2 * step + 31 - clz(pixels),
                         popcount(steps) / 2};
    *pairs ^= pixels;
    return run;
}

/* Goes on to a run. Returns the stretch that this ends, or an empty one. */
Stretch extend(Stretch *stretch, Stretch run, int max_gap)
{
    Stretch ended = *stretch;
    const bool is_new = stretch->filled == 0 || run.first / 2 - stretch->last / 2 > max_gap + 1;
    ended.filled = is_new ? ended.filled : 0;
    stretch->first = is_new ? run.first : stretch->first;
    stretch->filled = run.filled + (is_new ? 0 : stretch->filled);
    stretch->last = run.last;
    return ended;
}

void bid_for(Band band, Stretch stretch, Image owners)
{
    const uint own_bid = stretch.filled << BAND_BITS | own_name();
    for (int step = stretch.first / 2; step <= stretch.last / 2; step += STRIDE)
        FOR_BITS (bit, pairs_from(band, step))
            if (2 * step + bit <= stretch.last)
                atomic_max(owner_at(owners, band, step + bit / 2, bit % 2), own_bid);
}

/* A step far beyond the end. A pixel there ends a band's last stretch. */
#define BEYOND (1 << 20)

/* That step or the next at which a segment may begin on the work-item's band. */
int skip_to_promise(Band band, int step, global const uint *promises, int words, int section_steps)
{
    const int number = get_global_id(0), angle = get_global_id(1);
    for (int section = step / section_steps; step < band.end_step; step = ++section * section_steps)
        if (promises[promise_index(number / 32, words, angle, section)] >> number % 32 & 1)
            break;
    return step;
}

/* `bids` gets each band's first step with a bid, and the step after its last. */
kernel void bid(const Image row_windows, const Image column_windows, global const float2 *normals,
                float min_length, int max_gap, float min_fill, global const uint *promises,
                int words, int section_steps, Image owners, Image bids)
{
    if (!is_inside(bids, get_global_id(0), get_global_id(1)))
        return;
    const Band band =
        band_of(get_global_id(0), row_windows, column_windows, normals[get_global_id(1)]);
    Stretch stretch = {0, 0, 0};
    int2 span = 0;
    for (int step = band.first_step; step < band.end_step + STRIDE; step += STRIDE) {
        if (stretch.filled == 0 || step - stretch.last / 2 > max_gap + 1)
            step = skip_to_promise(band, step, promises, words, section_steps);
        const bool is_over = step >= band.end_step;
        for (uint pairs = is_over ? 1 : pairs_from(band, step); pairs;) {
            const Stretch ended =
                extend(&stretch, take_run(&pairs, is_over ? BEYOND : step), max_gap);
            if (is_segment(band, ended, min_length, min_fill)) {
                bid_for(band, ended, owners);
                span = (int2)(span.y ? span.x : ended.first / 2, ended.last / 2 + 1);
            }
        }
    }
    ROW(ushort2, bids, get_global_id(1))[get_global_id(0)] = convert_ushort2(span);
}

/* A segment's id is its first pixel, which is its alone. `ends` gets its last one there. */
kernel void collect(const Image row_windows, const Image column_windows,
                    global const float2 *normals, float min_length, int max_gap, float min_fill,
                    const Image owners, const Image bids, Image ends, global ulong *candidates,
                    global int *candidate_count)
{
    if (!is_inside(bids, get_global_id(0), get_global_id(1)))
        return;
    const ushort2 span = ROW(ushort2, bids, get_global_id(1))[get_global_id(0)];
    if (span.y == 0)
        return;
    const Band band =
        band_of(get_global_id(0), row_windows, column_windows, normals[get_global_id(1)]);
    Stretch stretch = {0, 0, 0};
    for (int step = span.x; step < span.y + STRIDE; step += STRIDE) {
        const bool is_over = step >= span.y;
        for (uint pairs = is_over ? 1 : won_pairs_from(band, step, owners); pairs;) {
            const Stretch ended =
                extend(&stretch, take_run(&pairs, is_over ? BEYOND : step), max_gap);
            if (!is_segment(band, ended, min_length, min_fill))
                continue;
            const int2 first = first_pixel(band, ended);
            ROW(ushort2, ends, first.y)[first.x] = convert_ushort2(last_pixel(band, ended));
            candidates[atomic_inc(candidate_count)] =
                candidate_of(length_of(band, ended), position_id(first.x, first.y));
        }
    }
}

kernel void list_segments(global const ulong *best, global const int *candidate_count,
                          const Image ends, List segments)
{
    if (!count_best(candidate_count, segments.capacity, segments.count, segments.found))
        return;
    const int2 first = candidate_position(best[get_global_id(0)]);
    const Line segment = {convert_float2(first),
                          convert_float2(ROW(ushort2, ends, first.y)[first.x])};
    segments.items[get_global_id(0)] = segment;
}

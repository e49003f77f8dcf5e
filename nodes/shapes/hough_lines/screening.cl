/* Finds where a segment may begin, for 32 bands at a time, so that no band is walked elsewhere.
 *
 * Cut a band into pieces that are one step longer than the longest gap. A segment then has a pixel
 * in the piece where it begins, and in each of the next few. */

#define MOST_PIECES 8

/* A bit for this band and each of the next 31: whether it has a pixel in those steps. */
uint filled_bands(Band band, int first, int count)
{
    ulong filled = 0;
    for (int step = first; step < min(first + count, band.windows.height); step++) {
        const uint bit = clamp(bit_at(band, step), 0, 16 * (band.windows.width - 1));
        filled |= ROW(ulong, band.windows, step)[bit / 16] >> bit % 16;
    }
    return filled | filled >> 1;
}

/* Whether this band and the next 31 all pass beside the picture between those steps. */
bool are_outside(Band band, int first, int last)
{
    const int2 bits = (int2)(bit_at(band, first), bit_at(band, last));
    return first >= band.windows.height || all(bits < RIM - 33) ||
           all(bits >= 16 * band.windows.width - RIM);
}

/* A word for 32 bands of one angle, and one section of their steps. */
int promise_index(int word, int words, int angle, int section)
{
    return (angle * MOST_SECTIONS + section) * words + word;
}

kernel void screen(const Image row_windows, const Image column_windows,
                   global const float2 *normals, float min_length, int max_gap, int words,
                   int section_steps, global uint *promises)
{
    const int word = get_global_id(0), section = get_global_id(1), angle = get_global_id(2);
    if (word >= words)
        return;
    const float2 normal = normals[angle];
    const Band band = band_of(32 * word, row_windows, column_windows, normal);
    /* Its ends may lie two pixels further apart than its steps alone would make them. */
    const int fewest_steps =
        fmin((min_length - 2) * fmax(fabs(normal.x), fabs(normal.y)), (float)section_steps);
    const int piece = max_gap + 1, needed = min(fewest_steps / piece, MOST_PIECES);
    const int first = section * section_steps, end = first + section_steps;
    const bool looks = needed > 0 && !are_outside(band, first, end);
    uint recent[MOST_PIECES] = {0}, promising = needed > 0 ? 0 : ~0u;
    for (int step = first; looks && step < end + (needed - 1) * piece; step += piece) {
        const uint latest = filled_bands(band, step, piece);
        uint always = latest;
        UNROLL
        for (int i = MOST_PIECES - 1; i > 0; i--) {
            recent[i] = recent[i - 1];
            always &= i < needed ? recent[i] : ~0u;
        }
        recent[0] = latest;
        promising |= always;
    }
    promises[promise_index(word, words, angle, section)] = promising;
}

/* A band is a straight strip of the picture, two pixels wide. A steep one takes a step for each
 * row, and a shallow one for each column. Each kind has its own copy of the mask, with a row for
 * each step and STRIDE more.
 *
 * A copy is made of windows that overlap: each has 48 pixels as bits, and begins 16 after the last.
 * So one load has a step of any 32 neighbouring bands. */
#include "blobs/is_set.cl"

#define SLOPE_BITS 15

/* As word_at(), if rows and columns changed places. */
uint word_down(Image bits, int word, int x)
{
    uint pixels = 0;
    for (int i = 0; i < 32; i++)
        pixels |= (uint)is_set(bits, (int2)(x, 32 * word + i)) << i;
    return pixels;
}

/* The two windows that begin in `word`. */
void store_windows(Image windows, int pair, int step, uint word, uint next)
{
    const ulong pixels = upsample(next, word);
    ROW(ulong2, windows, step)[pair] = (ulong2)(pixels, pixels >> 16);
}

kernel void cut_windows(const Image bits, Image row_windows, Image column_windows, Image owners)
{
    const int step = get_global_id(0), pair = get_global_id(1);
    const int word = pair - RIM / 32;
    if (is_inside(row_windows, 2 * pair, step)) {
        store_windows(row_windows, pair, step, word_at(bits, word, step),
                      word_at(bits, word + 1, step));
        FOR_BITS (bit, word_at(bits, word, step))
            ROW(int, owners, step)[32 * word + bit] = 0;
    }
    if (is_inside(column_windows, 2 * pair, step))
        store_windows(column_windows, pair, step, word_down(bits, word, step),
                      word_down(bits, word + 1, step));
}

typedef struct {
    Image windows;
    bool is_steep;
    int start, slope; /* the place in the first row, and its change, which is in fixed point */
    int first_step, end_step;
} Band;

/* The bands of one angle are numbered from the left, or from the top. */
Band band_of(int number, Image row_windows, Image column_windows, float2 normal)
{
    Band band = {.is_steep = fabs(normal.x) >= fabs(normal.y)};
    band.windows = band.is_steep ? row_windows : column_windows;
    const float slope = band.is_steep ? -normal.y / normal.x : -normal.x / normal.y;
    band.slope = convert_int_rte(slope * (1 << SLOPE_BITS));
    const int steps = band.windows.height - STRIDE;
    const int places = (band.is_steep ? column_windows : row_windows).height - STRIDE + 1;
    band.start = number - max(band.slope * steps >> SLOPE_BITS, 0);
    /* A little more than the steps in which it is inside the picture. */
    const float2 crossings = (float2)(-2 - band.start, places + 2 - band.start) *
                             (band.slope ? (float)(1 << SLOPE_BITS) / band.slope : 1e6f);
    band.first_step = clamp(fmin(crossings.x, crossings.y), 0.0f, (float)steps);
    band.end_step = clamp(fmax(crossings.x, crossings.y) + 1, 0.0f, (float)steps);
    return band;
}

/* A band has the pixel before its place, which is its side 0, and the one at it. */
int place_at(Band band, int step)
{
    return band.start + (step * band.slope >> SLOPE_BITS);
}

int2 pixel_at(Band band, int step, int side)
{
    const int2 pixel = (int2)(place_at(band, step) + side - 1, step);
    return band.is_steep ? pixel : pixel.yx;
}

/* Where a step's side 0 lies in its row of the copy, counted in pixels. */
int bit_at(Band band, int step)
{
    return place_at(band, step) - 1 + RIM;
}

/* Both sides of STRIDE steps. It loads half windows, so that all of them fit in registers and none
 * waits for another. */
uint pairs_from(Band band, int first)
{
    uint pairs = 0;
    UNROLL
    for (int i = 0; i < STRIDE; i++) {
        const uint bit = bit_at(band, first + i);
        pairs |= (ROW(uint, band.windows, first + i)[bit / 16 * 2] >> bit % 16 & 3) << 2 * i;
    }
    return pairs;
}

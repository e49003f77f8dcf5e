/* A pixel is inked once, however many edges meet in it, so a translucent outline has no dark
 * joints.
 *
 * For filling, each pixel has 16 samples, on as many lines and columns. One is inside if an odd
 * number of edges cross its line to its left. */
#include "draw/batch.cl"
#include "edges.cl"

#define SAMPLES 16
#define ALL_SAMPLES 0xFFFFu

/* The edges to the left of a tile flip whole lines of it, so they are counted once for all of it.
 */
typedef struct {
    uint rows;             /* a bit for each row, all of whose lines are flipped */
    uint lines[DRAW_TILE]; /* a bit for each line of a row */
} Flips;

/* The first line that an edge crosses, and the one after its last, counted from the row `top`. */
int2 lines_of(Stroke edge, int top, int rows)
{
    const float2 ends = (float2)(fmin(edge.start.y, edge.end.y), fmax(edge.start.y, edge.end.y));
    const int2 lines = convert_int2_rtp(fma(ends, SAMPLES, (SAMPLES - 1) / 2.0f)) - top * SAMPLES;
    return clamp(lines, (int2)(0), (int2)(rows * SAMPLES));
}

void flip_from(local Flips *flips, int line)
{
    if (line == DRAW_TILE * SAMPLES)
        return;
    atomic_xor(&flips->lines[line / SAMPLES], ALL_SAMPLES << line % SAMPLES);
    atomic_xor(&flips->rows, ~1u << line / SAMPLES);
}

/* Of the edges from 32 * `word` on, counts those left of the tile and returns those within it. */
uint sift_for_filling(StrokeList edges, global const uint *bands, int word, local Flips *flips)
{
    const int left = *edges.count - word * 32;
    if (left <= 0)
        return 0;
    const int words = (edges.capacity + 31) / 32;
    uint candidates = left < 32 ? (1u << left) - 1 : ~0u;
    if (words > 1)
        candidates &= bands[(get_num_groups(0) + get_group_id(1)) * words + word];
    const float tile_left = (int)get_group_id(0) * DRAW_TILE - 0.5f;
    uint within = 0;
    FOR_BITS (bit, candidates) {
        const Stroke edge = edges.items[word * 32 + bit];
        const int2 lines = lines_of(edge, get_group_id(1) * DRAW_TILE, DRAW_TILE);
        if (lines.x == lines.y || fmin(edge.start.x, edge.end.x) > tile_left + DRAW_TILE)
            continue;
        if (fmax(edge.start.x, edge.end.x) > tile_left) {
            within |= 1u << bit;
        } else {
            flip_from(flips, lines.x);
            flip_from(flips, lines.y);
        }
    }
    return within;
}

/* The samples of four pixels from (x, y) on that have the edge to their left. */
uint4 samples_right_of(Stroke edge, int x, int y)
{
    const int2 lines = lines_of(edge, y, 1);
    const float2 along = edge.end - edge.start;
    uint4 samples = 0;
    for (int line = lines.x; line < lines.y; line++) {
        /* Steps of 5 columns a line spread the samples evenly. */
        const float2 offset = ((float2)(line * 5 % SAMPLES, line) + 0.5f) / SAMPLES - 0.5f;
        const float2 from_start = (float2)(x, y) - edge.start + offset;
        const float crossing = from_start.y * along.x * native_recip(along.y) - from_start.x;
        samples |= as_uint4((float4)(0, 1, 2, 3) > crossing) & 1u << line;
    }
    return samples;
}

float4 outline_coverage(Stroke edge, int x, int y)
{
    if (stroke_distance(edge, (float2)(x + 1.5f, y)) >= 2)
        return 0;
    return (float4)(stroke_coverage(edge, (float2)(x, y)),
                    stroke_coverage(edge, (float2)(x + 1, y)),
                    stroke_coverage(edge, (float2)(x + 2, y)),
                    stroke_coverage(edge, (float2)(x + 3, y)));
}

kernel void draw_edges(Source input, const List strokes, global const uint *bands, float4 color,
                       bool fill, Sink output)
{
    local Batch batch;
    local Flips flips;
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    const int row = get_local_id(1);
    if (get_local_id(0) == 0)
        flips.lines[row] = 0;
    if (place_in_group() == 0)
        flips.rows = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 coverage = 0;
    uint4 inside = 0;
    const int count = *strokes.count;
    for (int first = 0; first * 32 < count; first += DRAW_GROUP) {
        const int own_word = first + place_in_group();
        share_batch(&batch, fill ? sift_for_filling(strokes, bands, own_word, &flips)
                                 : strokes_in_tile(strokes, bands, own_word));
        FOR_BATCH (index, batch, first) {
            if (fill)
                inside ^= samples_right_of(strokes.items[index], x, y);
            else
                coverage = fmax(coverage, outline_coverage(strokes.items[index], x, y));
        }
    }
    if (!is_inside(output, x, y))
        return;
    inside ^= flips.lines[row] ^ (flips.rows >> row & 1 ? ALL_SAMPLES : 0);
    if (fill)
        coverage = convert_float4(popcount(inside & ALL_SAMPLES)) / SAMPLES;
    const Quad shares = quad_from_greys(coverage);
    Quad pixels = fetch_quad(input, x, y);
    FOR_PIXELS (i, 4)
        pixels.at[i] = paint(pixels.at[i], color, shares.at[i].x, OUTPUT_FORMAT);
    emit_quad(output, x, y, pixels);
}

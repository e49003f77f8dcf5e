/* For a kernel of plan_tiles() that paints strokes in a way of its own. Its work-group goes through
 * the list in batches, of which each work-item sifts one word:
 *
 *     local Batch batch;
 *     for (int first = 0; first * 32 < count; first += DRAW_GROUP) {
 *         share_batch(&batch, strokes_in_tile(strokes, bands, first + place_in_group()));
 *         FOR_BATCH (index, batch, first)
 *             ...
 *     }
 */
#include "draw.cl"

typedef struct {
    uint words[DRAW_GROUP];
    uint filled_words[DRAW_GROUP / 32];
} Batch;

/* All of the group calls this, each with the strokes that it has chosen. */
void share_batch(local Batch *batch, uint chosen)
{
    const int own = place_in_group();
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < DRAW_GROUP / 32)
        batch->filled_words[own] = 0;
    batch->words[own] = chosen;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (chosen)
        atomic_or(&batch->filled_words[own / 32], 1u << (own % 32));
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The chosen strokes, in the list's order. */
#define FOR_BATCH(index, batch, first)                                                             \
    for (int part = 0, index; part < DRAW_GROUP / 32; part++)                                      \
        FOR_BITS (word, (batch).filled_words[part])                                                \
            FOR_BITS (bit, (batch).words[part * 32 + word])                                        \
                if (index = ((first) + part * 32 + word) * 32 + bit, true)

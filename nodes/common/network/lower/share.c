#include "network/lower/share.h"

#include "network/lower/weights.h"

enum {
    GROUP_SIZE = 128,
    LARGE_GROUP_SIZE = 256,
    GPU_ITEMS = 132 * 256, /* eight warps on each multiprocessor of an H100 */
    CPU_ITEMS = 16,
    CPU_TILE = 4,
    MAX_ACROSS = 16,
    MAX_TILE_PARTS = 16,
    MIN_PART_ROUNDS = 4, /* with fewer, putting the parts together costs more than they save */
    FIRST_TILE = 2,
};

int places_along(const struct step *step, const struct share *share, int axis)
{
    if (step->swept_axes >> axis & 1)
        return 1;
    return ph_pieces(step->layout.axes[axis].size, axis == share->tile_axis ? share->tile : 1);
}

int swept_count(const struct step *step)
{
    int count = 1;
    for (int i = 0; i < step->inputs[0].rank; i++)
        if (step->swept_axes >> i & 1)
            count *= step->inputs[0].axes[i].size;
    return count;
}

static void count_places(const struct step *step, struct share *share)
{
    share->places = 1;
    for (int i = 0; i < step->layout.rank; i++)
        if (i != step->lane_axis)
            share->places *= places_along(step, share, i);
}

/* Doubles the parts until the device is full, and says whether it is. */
static bool fill_device(struct share *share, int most_parts, int wanted_items)
{
    const int64_t results = (int64_t)share->quads * share->places;
    share->parts = 1;
    while (results * share->parts < wanted_items && 2 * share->parts <= most_parts)
        share->parts *= 2;
    return results * share->parts >= wanted_items;
}

static int lesser(int64_t a, int b)
{
    return a < b ? (int)a : b;
}

static int most_tile_parts(const struct step *step)
{
    if (step->layer == LAYER_DEPTHWISE)
        return 1;
    const bool is_product = step->layer == LAYER_MULTIPLY;
    const int quads =
        ph_pieces(is_product ? step->inputs[0].axes[step->lane_axis].size : weights_span(step), 4);
    const int64_t taps = is_product ? 1 : step->window.size[0] * step->window.size[1];
    return lesser(quads * taps / MIN_PART_ROUNDS, lesser(quads, MAX_TILE_PARTS));
}

/* Takes the largest tile that wastes little and still fills the device. */
static void choose_tile(const struct step *step, struct share *share, bool is_cpu)
{
    share->tile_axis = step->layer == LAYER_MULTIPLY ? step->lane_axis - 1 : 3;
    const int size = step->layout.axes[share->tile_axis].size;
    for (share->tile = is_cpu || step->layer == LAYER_DEPTHWISE ? CPU_TILE : 8;; share->tile /= 2) {
        count_places(step, share);
        const bool is_full =
            fill_device(share, most_tile_parts(step), is_cpu ? CPU_ITEMS : GPU_ITEMS);
        const int waste = ph_pieces(size, share->tile) * share->tile - size;
        if (share->tile == 1 || (is_cpu ? size > 1 : is_full && 6 * waste <= size))
            return;
    }
}

static void share_reduction(const struct step *step, struct share *share, bool is_cpu)
{
    const int count =
        step->layer == LAYER_POOL ? step->window.size[0] * step->window.size[1] : swept_count(step);
    share->group_size = LARGE_GROUP_SIZE;
    fill_device(share, lesser(count / MIN_PART_ROUNDS, share->group_size),
                is_cpu ? CPU_ITEMS : GPU_ITEMS);
}

struct share share_step(const struct step *step, bool is_cpu)
{
    const struct axis *axes = step->layout.axes;
    struct share share = {GROUP_SIZE, .tile_axis = -1, .tile = 1, .parts = 1,
                          .quads = ph_pieces(axes[step->lane_axis].size, 4)};
    count_places(step, &share);
    switch (step->layer) {
    case LAYER_FIRST:
        return (struct share){LARGE_GROUP_SIZE,
                              axes[0].size * ph_pieces(axes[2].size, FIRST_ROWS) *
                                  ph_pieces(axes[3].size, FIRST_COLUMNS),
                              .tile_axis = 3,
                              .tile = FIRST_TILE,
                              .quads = share.quads,
                              .parts = 1};
    case LAYER_POINTWISE:
    case LAYER_DEPTHWISE:
    case LAYER_DENSE:
    case LAYER_MULTIPLY: choose_tile(step, &share, is_cpu); break;
    case LAYER_SPREAD: share.tile_axis = 3; break;
    case LAYER_POOL:
    case LAYER_REDUCE:
    case LAYER_SOFTMAX:
    case LAYER_NORMALIZE: share_reduction(step, &share, is_cpu); break;
    default: break;
    }
    share.across = share.tile_axis < 0 ? share.quads : lesser(share.quads, MAX_ACROSS);
    while (share.quads % share.across)
        share.across--;
    if (share.across < 4)
        share.across = share.quads;
    /* Neighbouring work-items should read neighbouring memory. */
    const bool sweeps_closest = step->swept_axes >> view_closest_axis(&step->inputs[0], 0) & 1;
    share.spacing = sweeps_closest ? 1 : share.group_size / share.parts;
    share.groups = ph_pieces(share.quads * share.places, share.group_size / share.parts);
    return share;
}

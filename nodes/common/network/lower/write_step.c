#include "network/lower/write_step.h"

#include "network/lower/write_blocks.h"
#include "network/lower/write_products.h"
#include "network/lower/write_reductions.h"
#include "network/lower/write_simple.h"
#include "network/lower/write_terms.h"

static void write_item(struct kernel *kernel)
{
    const struct share *share = &kernel->share;
    const bool has_parts = share->parts > 1;
    kernel_line(kernel, "const Item item = item_of(group, %d, %s, %s, %s, %s, %s);",
                share->group_size, kernel_own(kernel, share->quads),
                kernel_own(kernel, share->places), kernel_own(kernel, share->across),
                has_parts ? kernel_own(kernel, share->parts) : "1",
                has_parts ? kernel_own(kernel, share->spacing) : "1");
    kernel_line(kernel, "int place = item.place;");
}

static void write_coordinates(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const struct share *share = &kernel->share;
    kernel_line(kernel, "const int i%d = item.lane;", step->lane_axis);
    for (int i = step->layout.rank - 1; i >= 0; i--)
        if (i != step->lane_axis)
            kernel_line(kernel, "const int i%d = take_coordinate(&place, %s) * %d;", i,
                        kernel_own(kernel, places_along(step, share, i)),
                        i == share->tile_axis ? share->tile : 1);
}

static void write_layer(struct kernel *kernel)
{
    switch (kernel->step->layer) {
    case LAYER_POINTWISE: write_convolution(kernel, "convolve_pointwise"); return;
    case LAYER_DEPTHWISE: write_convolution(kernel, "convolve_depthwise"); return;
    case LAYER_DENSE: write_convolution(kernel, "convolve_dense"); return;
    case LAYER_SPREAD: write_convolution(kernel, "convolve_spread"); return;
    case LAYER_MULTIPLY: write_multiply(kernel); return;
    case LAYER_POOL: write_pool(kernel); return;
    case LAYER_REDUCE: write_reduce(kernel); return;
    case LAYER_SOFTMAX: write_softmax(kernel); return;
    case LAYER_NORMALIZE: write_normalize(kernel); return;
    case LAYER_STANDING: write_standing(kernel); return;
    case LAYER_IMAGE: write_image(kernel, kernel->step); break;
    case LAYER_MATRIX: write_matrix(kernel); break;
    case LAYER_RESIZE: write_resize(kernel); break;
    case LAYER_GATHER: write_gather(kernel); break;
    case LAYER_FIRST:
    case LAYER_PAD:
    case LAYER_NONE: break;
    }
    write_stores(kernel);
}

/* An entry that is not used only gives zeros to what outlasts the node. */
static bool can_skip_entries(const struct kernel *kernel)
{
    EACH (store, kernel->step->stores)
        if (is_lasting(store->view.buffer))
            return false;
    /* PoCL gives wrong results after a return that passes over a barrier. */
    return !kernel->is_for_cpu || (kernel->share.parts == 1 && kernel->step->layer != LAYER_FIRST);
}

void write_step(struct kernel *kernel, int awaited_groups)
{
    if (can_skip_entries(kernel))
        kernel_line(kernel, "if (!is_used) return;");
    if (kernel->step->layer == LAYER_FIRST) {
        write_first_layer(kernel);
        return;
    }
    write_item(kernel);
    /* What needs no tensor is done while the earlier groups still work. */
    if (kernel->share.tall)
        place_blocks(kernel);
    else
        write_coordinates(kernel);
    if (kernel->is_chained)
        kernel_line(kernel, "wait_for_groups(counters, is_used, %s);",
                    kernel_own(kernel, awaited_groups));
    kernel_line(kernel, kernel->share.parts > 1 ? "{" : "if (item.is_live) {");
    if (kernel->share.tall)
        write_blocks(kernel);
    else
        write_layer(kernel);
    kernel_line(kernel, "}");
}

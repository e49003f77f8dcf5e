#include "network/lower/write_blocks.h"

#include "network/lower/write_products.h"
#include "network/lower/write_simple.h"
#include "network/lower/write_terms.h"

/* Both of these leave the round's four inputs of each of the `pixels` in `inputs`. */
static void load_inputs(struct kernel *kernel)
{
    declare_picture(kernel, kernel->step);
    declare_taps(kernel, kernel->step);
    kernel_line(kernel, "FOR_TILE (row, 2 * blocks.tall)");
    kernel_line(kernel,
                "inputs[row] = inputs_of_round(input, taps, weights, pixels[row], round, %d);",
                kernel->step->layer == LAYER_DENSE);
}

static void compute_inputs(struct kernel *kernel)
{
    const struct step *inner = kernel->step->inner_step;
    declare_picture(kernel, inner);
    declare_taps(kernel, inner);
    declare_weights(kernel, inner);
    kernel_line(kernel, "const int i1 = lane_of_round(weights, round);");
    kernel_line(
        kernel,
        "convolve_depthwise_at(inputs, 2 * blocks.tall, input, taps, weights, pixels, i1);");
    kernel_line(kernel, "FOR_TILE (row, 2 * blocks.tall) {");
    kernel_line(kernel, "const int i2 = pixels[row].y, i3 = pixels[row].x;");
    kernel_line(kernel, "const float4 value = inputs[row];");
    kernel_line(kernel, "inputs[row] = %s; }", write_term(kernel, inner, kernel->step->inner_term));
}

/* Enough for their loads to hide each other's waits. More only lengthen the build. */
static int rounds_at_once(const struct kernel *kernel)
{
    return kernel->step->inner_step || kernel->share.tall * kernel->share.wide > 1 ? 1 : 2;
}

static void convolve_blocks(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const int rounds = count_rounds(step);
    kernel_line(kernel, "_Pragma(\"unroll %d\") for (int turn = 0; turn < %s; turn++) {",
                rounds_at_once(kernel), kernel_own(kernel, ph_pieces(rounds, kernel->share.parts)));
    kernel_line(kernel, "const Round round = round_of(turn, %s, item);",
                kernel_own(kernel, rounds));
    kernel_line(kernel, "float4 inputs[MAX_BLOCKS];");
    kernel_line(kernel, "{");
    if (step->inner_step)
        compute_inputs(kernel);
    else
        load_inputs(kernel);
    kernel_line(kernel, "}");
    kernel_line(kernel, "add_round(sums, blocks, inputs, weights, round); }");
}

static void store_blocks(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const struct axis *axes = step->layout.axes;
    struct text place = {.arena = kernel->arena};
    text_add(&place, "const int2 at = place_of_sum(blocks, t); "
                     "const int is_inside = at.x <= last.x & at.y <= last.y; ");
    text_add(&place, "int i%d = min(at.x, last.x), i%d = min(at.y, last.y);", step->lane_axis,
             first_row_axis(step));
    if (step->layer != LAYER_MULTIPLY)
        text_add(&place, " const int i3 = take_coordinate(&i2, %s);",
                 kernel_own(kernel, axes[3].size));
    kernel_line(kernel, "if (item.is_live && item.part == 0) {");
    kernel_line(
        kernel, "const int2 last = %s;",
        kernel_own_pair(kernel, count_rows(step) - 1, (axes[step->lane_axis].size - 1) / 4 * 4));
    write_tile_stores(kernel, place.data);
    kernel_line(kernel, "}");
}

void place_blocks(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const struct share *share = &kernel->share;
    const struct axis *axes = step->layout.axes;
    kernel_line(kernel,
                "const Blocks blocks = blocks_of(%d, %d, take_coordinate(&place, %s), item);",
                share->tall, share->wide,
                kernel_own(kernel, ph_pieces(count_rows(step), BLOCK_SIDE * share->tall)));
    for (int i = first_row_axis(step) - 1; i >= 0; i--)
        if (i != step->lane_axis)
            kernel_line(kernel, "const int i%d = take_coordinate(&place, %s);", i,
                        kernel_own(kernel, axes[i].size));
    kernel_line(kernel, "float4 sums[%d];", share->tile);
    if (step->layer == LAYER_MULTIPLY)
        return;
    declare_weights(kernel, step);
    kernel_line(kernel, "start_blocks(sums, blocks, weights, item);");
    kernel_line(kernel, "int2 pixels[MAX_BLOCKS];");
    kernel_line(kernel, "find_pixels(pixels, blocks, %s);",
                kernel_own_pair(kernel, axes[2].size, axes[3].size));
}

void write_blocks(struct kernel *kernel)
{
    if (kernel->step->layer == LAYER_MULTIPLY) {
        declare_factors(kernel);
        kernel_line(kernel, "multiply_blocks(sums, blocks, left, right, item);");
    } else {
        convolve_blocks(kernel);
    }
    join_sums(kernel);
    store_blocks(kernel);
}

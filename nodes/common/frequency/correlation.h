/* Plans correlation.cl: an image's sums under weights, wherever the weights lie wholly inside it.
 *
 *     struct correlation correlation = {.weights = ...};
 *     begin_correlation(node, &correlation);
 *     ph_launch(node, ...);    writes "weights", and a scratch "summary"
 *     finish_correlation(node, &correlation, sums);
 *
 * The node's "input" is the image. What follows finish_correlation() is in the stage that reads it,
 * and the weights are made and transformed in one before. */
#ifndef NODES_CORRELATION_H
#define NODES_CORRELATION_H

#include "format.h"
#include "frequency/constants.h"
#include "frequency/transform.h"

#include <math.h>
#include <stdbool.h>

enum {
    /* Measured on an H200 at 1080p: up to so many weights, summing directly beats the DFT. */
    DIRECT_MOST_GREY = 12 * 12,
    DIRECT_MOST_COLOR = 16 * 16,
    /* A longer side no longer fits a GPU's local memory, and takes VkFFT two launches. */
    BLOCK_FAST_SIDE = 1024,
    BLOCK_LEAST_SIDE = 32,
    /* Complex numbers that are transformed at a time, unless one block has more: 32 MiB. */
    ROUND_MOST_NUMBERS = 1 << 22,
};

struct correlation {
    ph_shape weights;   /* r32f, or rgba32f to add up the channels' results in the first */
    bool is_color;      /* else a colour input counts by its luminance */
    int32_t block[2];   /* the size of one transform; 0 to have it chosen */
    ph_shape sums;      /* from here on, begin_correlation() fills them in */
    ph_resource *sizes; /* the weights' and the block's */
};

/* Refuses weights that don't fit. `pin` names them. */
static inline ph_shape valid_region(ph_node *node, const char *pin, ph_shape weights,
                                    ph_format format)
{
    const ph_shape input = ph_shape_of(node, "input");
    if (!ph_is_linked(node, "input"))
        return ph_image(format, 1, 1);
    if (weights.width > input.width || weights.height > input.height)
        ph_fail(node, "\"%s\" is %dx%d, which does not fit in \"input\" of %dx%d; make it smaller",
                pin, weights.width, weights.height, input.width, input.height);
    return ph_image(format, input.width - weights.width + 1, input.height - weights.height + 1);
}

static inline int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* The least of 8, 9, 10 or 12 times a power of two that is `side` or more. */
static inline int32_t fast_side(int32_t side)
{
    int32_t unit = BLOCK_LEAST_SIDE / 8;
    while (12 * unit < side)
        unit *= 2;
    const int32_t units = ph_pieces(side, unit);
    return unit * (units == 11 ? 12 : larger(units, 8));
}

static inline int32_t blocks_across(const struct correlation *correlation, int32_t width)
{
    return ph_pieces(correlation->sums.width, width - correlation->weights.width + 1);
}

/* A batch is a colour block in two complex planes, or two grey blocks in one. */
static inline int32_t count_batches(const struct correlation *correlation, int32_t width,
                                    int32_t height)
{
    const int32_t down =
        ph_pieces(correlation->sums.height, height - correlation->weights.height + 1);
    return ph_pieces(blocks_across(correlation, width) * down, correlation->is_color ? 1 : 2);
}

/* Moving the numbers costs more than the arithmetic, so the fewest numbers win. The weights'
 * spectrum counts as a quarter of a batch, which favours the smaller of equal blocks. */
static inline void choose_block(struct correlation *correlation)
{
    const int32_t sides[] = {correlation->weights.width, correlation->weights.height};
    int32_t least[2];
    int32_t most[2];
    for (int axis = 0; axis < 2; axis++) {
        const int32_t wanted = correlation->block[axis];
        /* A block that only just holds the weights would yield a result or two. */
        const int32_t snug = sides[axis] + sides[axis] / 4;
        least[axis] = fast_side(wanted ? larger(wanted, snug) : sides[axis]);
        most[axis] = wanted ? least[axis] : fast_side(larger(2 * sides[axis], BLOCK_FAST_SIDE));
    }
    double best = INFINITY;
    for (int32_t width = least[0]; width <= most[0]; width = fast_side(width + 1)) {
        for (int32_t height = least[1]; height <= most[1]; height = fast_side(height + 1)) {
            const double cost = (count_batches(correlation, width, height) + 0.25) * width * height;
            if (cost < best) {
                best = cost;
                correlation->block[0] = width;
                correlation->block[1] = height;
            }
        }
    }
}

static inline void begin_correlation(ph_node *node, struct correlation *correlation)
{
    const ph_shape weights = correlation->weights;
    const int32_t padded_width = 4 * ph_pieces(weights.width, 4);
    correlation->sums = ph_shape_of(node, "output");
    const int32_t most = correlation->is_color ? DIRECT_MOST_COLOR : DIRECT_MOST_GREY;
    if (correlation->block[0] || correlation->block[1] || padded_width * weights.height > most)
        choose_block(correlation);
    const double sizes[] = {weights.width, weights.height, correlation->block[0],
                            correlation->block[1]};
    correlation->sizes = ph_constant(node, PH_TYPE_VEC4, sizes);
    ph_define(node, "IS_COLOR", correlation->is_color ? "1" : "0");
    ph_scratch(node, "weights", weights);
}

static inline void plan_spectrum(ph_node *node, const struct correlation *correlation)
{
    const int32_t width = correlation->block[0];
    const int32_t height = correlation->block[1];
    const int32_t planes = channels_of(correlation->weights.format) > 1 ? 2 : 1;
    ph_resource *spectrum = ph_scratch(node, "spectrum", complex_planes(width, height, planes));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "pad_weights",
                        .grid = {width, height},
                        .bind = {{"sizes", correlation->sizes}},
                    });
    plan_transform(node, new_transform(node, width, height, planes), spectrum);
}

/* Overlap-save, in as many equal rounds as it takes to bound the memory. */
static inline void plan_blocks(ph_node *node, const struct correlation *correlation,
                               ph_resource *sums)
{
    const int32_t width = correlation->block[0];
    const int32_t height = correlation->block[1];
    const int32_t results[] = {width - correlation->weights.width + 1,
                               height - correlation->weights.height + 1};
    const int32_t planes = correlation->is_color ? 2 : 1;
    const int32_t total = count_batches(correlation, width, height);
    const int32_t most = ROUND_MOST_NUMBERS / planes / width / height;
    const int32_t batches = ph_pieces(total, ph_pieces(total, larger(most, 1)));
    ph_resource *blocks =
        ph_scratch(node, "blocks", complex_planes(width, height, batches * planes));
    struct transform *transform = new_transform(node, width, height, batches * planes);
    for (int32_t first = 0; first < total; first += batches) {
        const ph_binding sizes = {"sizes", correlation->sizes};
        const ph_binding start = {"first_batch", ph_constant_int(node, first)};
        const ph_binding across = {"across",
                                   ph_constant_int(node, blocks_across(correlation, width))};
        ph_launch(node, &(ph_kernel_pass){.kernel = "cut_blocks",
                                          .grid = {width / 2, height, batches},
                                          .bind = {sizes, start, across}});
        plan_transform(node, transform, blocks);
        ph_launch(node, &(ph_kernel_pass){.kernel = "multiply_blocks",
                                          .grid = {width / 2, height, batches * planes},
                                          .bind = {sizes}});
        plan_transform(node, transform, blocks);
        ph_launch(node, &(ph_kernel_pass){.kernel = "join_blocks",
                                          .grid = {results[0], results[1], batches},
                                          .bind = {sizes, start, across, {"sums", sums}}});
    }
}

static inline void finish_correlation(ph_node *node, const struct correlation *correlation,
                                      ph_resource *sums)
{
    if (correlation->block[0]) {
        plan_spectrum(node, correlation);
        ph_next_stage(node);
        plan_blocks(node, correlation, sums);
        return;
    }
    ph_next_stage(node);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "sum_directly",
                        .grid = {ph_pieces(correlation->sums.width, 4),
                                 ph_pieces(correlation->sums.height, DIRECT_ROWS)},
                        .group = {32, 4},
                        .bind = {{"sums", sums}},
                    });
}

#endif

/* The operators on pictures. The file has their channels last, and the graph has them second. */
#include "network/tflite/step.h"

#include <string.h>

static struct tensor *four_axes_input(struct tflite_step *step, int index)
{
    struct tensor *x = tflite_input(step, index);
    REQUIRE(step->builder, x->sizes.rank == 4 && x->count > 0,
            "input %d is %s, and must have 4 axes and not be empty", index,
            sizes_text(step->builder->arena, x->sizes));
    return x;
}

/* A picture, or weights, whose inputs come last as a picture's channels do. */
static struct tensor *planar_input(struct tflite_step *step, int index)
{
    return build_transpose(step->builder, four_axes_input(step, index),
                           (int[MAX_RANK]){0, 3, 1, 2});
}

static struct tensor *finish(struct tflite_step *step, struct tensor *planar)
{
    planar = tflite_activate(step->builder, planar, step->options.activation);
    return build_transpose(step->builder, planar, (int[MAX_RANK]){0, 2, 3, 1});
}

static struct window unpadded_window(struct tflite_step *step, const int size[2])
{
    struct window window = plain_window();
    for (int i = 0; i < 2; i++) {
        window.size[i] = size[i];
        window.stride[i] = step->options.stride[i];
        window.dilation[i] = step->options.dilation[i];
        REQUIRE(step->builder, window.stride[i] > 0, "its stride is %d", window.stride[i]);
    }
    return window;
}

static struct window window_over(struct tflite_step *step, const struct tensor *picture,
                                 const int size[2])
{
    const struct window window = unpadded_window(step, size);
    return step->options.is_unpadded ? window
                                     : build_same_padding(step->builder, window, picture, false);
}

static struct tensor *convolve_with(struct tflite_step *step, struct tensor *weights)
{
    struct tensor *x = planar_input(step, 0), *bias = tflite_optional_input(step, 2);
    struct window window = window_over(step, x, &weights->sizes.at[2]);
    REQUIRE(step->builder, x->sizes.at[1] % weights->sizes.at[1] == 0,
            "its input has %d channels, and its weights are for %d", x->sizes.at[1],
            weights->sizes.at[1]);
    window.groups = x->sizes.at[1] / weights->sizes.at[1];
    return finish(step, build_convolve(step->builder, x, weights, bias, window));
}

static struct tensor *convolve(struct tflite_step *step)
{
    return convolve_with(step, planar_input(step, 1));
}

/* Its weights are (1, rows, columns, outputs). */
static struct tensor *convolve_depthwise(struct tflite_step *step)
{
    struct tensor *weights = four_axes_input(step, 1);
    return convolve_with(step,
                         build_transpose(step->builder, weights, (int[MAX_RANK]){3, 0, 1, 2}));
}

/* The rows or columns that the weights reach, before any are cropped. */
static int64_t spread_size(const struct tensor *x, const struct window *window, int axis)
{
    return (x->sizes.at[2 + axis] - 1) * (int64_t)window->stride[axis] + window->size[axis];
}

/* It has the padding of the convolution that would lead back from its output to its input. */
static struct tensor *spread(struct tflite_step *step)
{
    struct tensor *weights = planar_input(step, 1), *x = planar_input(step, 2);
    struct window window = unpadded_window(step, &weights->sizes.at[2]);
    int wanted[4] = {0};
    tflite_numbers_input(step, 0, 4, wanted);
    for (int i = 0; i < 2; i++) {
        const int size = wanted[1 + i];
        const int64_t cropped = spread_size(x, &window, i) - size;
        REQUIRE(step->builder, size > 0 && cropped >= -MAX_WINDOW && cropped <= MAX_WINDOW,
                "an output of size %d does not fit its input", size);
        const int padding = window.size[i] - 1 - (size - 1) % window.stride[i];
        window.before[i] = step->options.is_unpadded || padding < 0 ? 0 : padding / 2;
        window.after[i] = (int)cropped - window.before[i];
    }
    struct tensor *bias = tflite_optional_input(step, 3);
    return finish(step, build_spread(step->builder, x, weights, bias, window));
}

/* MediaPipe's own, whose options are a C struct, and whose padding follows from the input's size.
 */
static struct tensor *spread_with_bias(struct tflite_step *step)
{
    enum { SAME = 1, VALID = 2 };
    struct {
        int32_t padding, stride_across, stride_down;
    } custom = {0};
    if (step->options.custom.count >= (int)sizeof(custom))
        memcpy(&custom, step->options.custom.data, sizeof(custom));
    REQUIRE(step->builder, custom.padding == SAME || custom.padding == VALID,
            "its options are damaged");
    step->options.stride[0] = custom.stride_down;
    step->options.stride[1] = custom.stride_across;

    struct tensor *x = planar_input(step, 0), *weights = planar_input(step, 1);
    struct window window = unpadded_window(step, &weights->sizes.at[2]);
    for (int i = 0; i < 2 && custom.padding == SAME; i++) {
        const int padding = window.size[i] - 1 - (x->sizes.at[2 + i] - 1) % window.stride[i];
        if (padding > 0) {
            window.before[i] = padding / 2;
            window.after[i] = padding - padding / 2;
        }
    }
    return finish(step, build_spread(step->builder, x, weights, tflite_input(step, 2), window));
}

static struct tensor *pool(struct tflite_step *step)
{
    struct tensor *x = planar_input(step, 0);
    const struct window window = window_over(step, x, step->options.size);
    return finish(step, build_pool(step->builder, step->variant, x, window, false));
}

static struct tensor *resize(struct tflite_step *step)
{
    const struct tflite_options *options = &step->options;
    struct tensor *x = planar_input(step, 0);
    int wanted[2] = {0};
    tflite_numbers_input(step, 1, 2, wanted);
    struct sampling sampling = {.filter = step->variant};
    for (int i = 0; i < 2; i++) {
        REQUIRE(step->builder, wanted[i] > 0, "it resizes to %d", wanted[i]);
        const int ends = options->aligns_corners && wanted[i] > 1;
        sampling.scale[i] = (double)(x->sizes.at[2 + i] - ends) / (wanted[i] - ends);
        sampling.shift[i] = options->has_half_pixels ? sampling.scale[i] / 2 : 0;
        if (sampling.filter == SAMPLING_LINEAR && options->has_half_pixels)
            sampling.shift[i] -= 0.5;
        if (sampling.filter == SAMPLING_NEAREST && options->aligns_corners)
            sampling.shift[i] += 0.5;
    }
    return finish(step, build_resize(step->builder, x, wanted[0], wanted[1], sampling));
}

static int block_of(struct tflite_step *step)
{
    const int block = step->options.block;
    REQUIRE(step->builder, block > 0 && block <= MAX_WINDOW, "its blocks have size %d", block);
    return block;
}

static struct tensor *swap_middle_axes(struct builder *builder, struct tensor *x, struct sizes six)
{
    return build_transpose(builder, build_reshape(builder, x, six), (int[]){0, 1, 3, 2, 4, 5});
}

static struct tensor *depth_to_space(struct tflite_step *step)
{
    struct tensor *x = four_axes_input(step, 0);
    const int *at = x->sizes.at, block = block_of(step), depth = at[3] / (block * block);
    REQUIRE(step->builder, at[3] % (block * block) == 0, "%d channels make no blocks of size %d",
            at[3], block);
    x = swap_middle_axes(step->builder, x, SIZES(at[0], at[1], at[2], block, block, depth));
    return build_reshape(step->builder, x, SIZES(at[0], at[1] * block, at[2] * block, depth));
}

static struct tensor *space_to_depth(struct tflite_step *step)
{
    struct tensor *x = four_axes_input(step, 0);
    const int *at = x->sizes.at, block = block_of(step);
    const int rows = at[1] / block, columns = at[2] / block;
    REQUIRE(step->builder, at[1] % block == 0 && at[2] % block == 0,
            "%dx%d pixels make no blocks of size %d", at[2], at[1], block);
    x = swap_middle_axes(step->builder, x, SIZES(at[0], rows, block, columns, block, at[3]));
    return build_reshape(step->builder, x, SIZES(at[0], rows, columns, at[3] * block * block));
}

const struct tflite_rule tflite_picture_rules[] = {
    {"AVERAGE_POOL_2D", pool, REDUCTION_MEAN},
    {"CONV_2D", convolve, 0},
    {"DEPTHWISE_CONV_2D", convolve_depthwise, 0},
    {"DEPTH_TO_SPACE", depth_to_space, 0},
    {"MAX_POOL_2D", pool, REDUCTION_GREATEST},
    {"RESIZE_BILINEAR", resize, SAMPLING_LINEAR},
    {"RESIZE_NEAREST_NEIGHBOR", resize, SAMPLING_NEAREST},
    {"SPACE_TO_DEPTH", space_to_depth, 0},
    {"TRANSPOSE_CONV", spread, 0},
    {"custom Convolution2DTransposeBias", spread_with_bias, 0},
    {0},
};

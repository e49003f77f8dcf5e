/* Convolutions and pools. One of a single axis is done on a picture of one row. */
#include "network/onnx/call.h"

enum auto_pad { PADS_AS_GIVEN, PADS_NONE, PADS_ODD_AFTER, PADS_ODD_BEFORE };

static enum auto_pad auto_pad_of(struct builder *builder, const struct call *call)
{
    return call_choice(builder, call, "auto_pad",
                       CHOICES("NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"));
}

static struct tensor *as_picture(struct builder *builder, struct tensor *x)
{
    const int *size = x->sizes.at;
    REQUIRE(builder, x->sizes.rank == 3 || x->sizes.rank == 4,
            "only windows over 1 or 2 axes are supported, and not over %s",
            sizes_text(builder->arena, x->sizes));
    return x->sizes.rank == 4 ? x : build_reshape(builder, x, SIZES(size[0], size[1], 1, size[2]));
}

static struct tensor *in_input_rank(struct builder *builder, const struct call *call,
                                    struct tensor *picture)
{
    const int *size = picture->sizes.at;
    if (call->inputs[0]->sizes.rank == 4)
        return picture;
    return build_reshape(builder, picture, SIZES(size[0], size[1], size[3]));
}

/* Reads an attribute that has a number for each axis, or two if there is a `second`. The pair is of
 * the axes before the last `skipped`. Gives whether the node has the attribute. */
static bool read_pair(struct builder *builder, const struct call *call, const char *name,
                      int skipped, int *pair, int *second)
{
    const struct wholes list = call_wholes(builder, call, name, -1);
    const int axes = call->inputs[0]->sizes.rank - 2, count = second ? 2 * axes : axes;
    if (list.count == 0)
        return false;
    REQUIRE(builder, list.count == count, "\"%s\" has %d numbers instead of %d", name, list.count,
            count);
    for (int i = 1, axis = axes - skipped - 1; i >= 0 && axis >= 0; i--, axis--) {
        pair[i] = onnx_int(builder, list.at[axis]);
        if (second)
            second[i] = onnx_int(builder, list.at[axes + axis]);
    }
    return true;
}

/* All but its size, and the padding that `auto_pad` asks for. */
static struct window read_window(struct builder *builder, const struct call *call, int skipped)
{
    struct window window = plain_window();
    read_pair(builder, call, "strides", skipped, window.stride, NULL);
    read_pair(builder, call, "dilations", skipped, window.dilation, NULL);
    if (auto_pad_of(builder, call) == PADS_AS_GIVEN)
        read_pair(builder, call, "pads", skipped, window.before, window.after);
    window.groups = onnx_int(builder, call_whole(call, "group", 1));
    window.counts_padding = call_whole(call, "count_include_pad", 0);
    return window;
}

static struct window window_of_weights(struct builder *builder, const struct call *call,
                                       const struct tensor *weights)
{
    struct window window = read_window(builder, call, 0);
    window.size[0] = weights->sizes.at[2];
    window.size[1] = weights->sizes.at[3];
    return window;
}

static struct window with_auto_pad(struct builder *builder, const struct call *call,
                                   struct window window, const struct tensor *picture)
{
    const enum auto_pad pads = auto_pad_of(builder, call);
    if (pads == PADS_AS_GIVEN || pads == PADS_NONE)
        return window;
    return build_same_padding(builder, window, picture, pads == PADS_ODD_BEFORE);
}

static struct tensor *pool_picture(struct builder *builder, const struct call *call,
                                   struct tensor *x, int skipped)
{
    struct window window = read_window(builder, call, skipped);
    REQUIRE(builder, read_pair(builder, call, "kernel_shape", skipped, window.size, NULL),
            "\"kernel_shape\" is missing");
    return build_pool(builder, call->variant, x, with_auto_pad(builder, call, window, x),
                      call_whole(call, "ceil_mode", 0));
}

/* Pools each plane, and then across the planes, with those as columns. */
static struct tensor *pool_volume(struct builder *builder, const struct call *call,
                                  struct tensor *x)
{
    const int batch = x->sizes.at[0], channels = x->sizes.at[1], planes = x->sizes.at[2];
    x = build_reshape(builder, x, SIZES(batch, channels * planes, x->sizes.at[3], x->sizes.at[4]));
    x = pool_picture(builder, call, x, 0);
    const int rows = x->sizes.at[2], columns = x->sizes.at[3], swap[] = {0, 1, 3, 2};
    x = build_reshape(builder, x, SIZES(batch, channels, planes, rows * columns));
    x = pool_picture(builder, call, build_transpose(builder, x, swap), 2);
    x = build_transpose(builder, x, swap);
    return build_reshape(builder, x, SIZES(batch, channels, x->sizes.at[2], rows, columns));
}

static struct tensor *pool(struct builder *builder, const struct call *call)
{
    struct tensor *x = call_input(builder, call, 0);
    if (x->sizes.rank == 5)
        return pool_volume(builder, call, x);
    return in_input_rank(builder, call, pool_picture(builder, call, as_picture(builder, x), 0));
}

static struct tensor *convolve(struct builder *builder, const struct call *call)
{
    struct tensor *x = as_picture(builder, call_input(builder, call, 0));
    struct tensor *weights = as_picture(builder, call_constant(builder, call, 1, "W"));
    const struct window window =
        with_auto_pad(builder, call, window_of_weights(builder, call, weights), x);
    x = build_convolve(builder, x, weights, call_optional(call, 2), window);
    return in_input_rank(builder, call, x);
}

/* ONNX has them as (inputs, outputs / groups, rows, columns). */
static struct tensor *with_outputs_first(struct builder *builder, struct tensor *weights,
                                         int groups)
{
    const struct sizes sizes = weights->sizes;
    REQUIRE(builder, weights->count > 0 && groups > 0 && sizes.at[0] % groups == 0,
            "the weights %s cannot be parted into %d groups", sizes_text(builder->arena, sizes),
            groups);
    const int inputs = sizes.at[0] / groups, outputs = sizes.at[1];
    weights =
        build_reshape(builder, weights, SIZES(groups, inputs, outputs, sizes.at[2] * sizes.at[3]));
    weights = build_transpose(builder, weights, (int[]){0, 2, 1, 3});
    return build_reshape(builder, weights,
                         SIZES(groups * outputs, inputs, sizes.at[2], sizes.at[3]));
}

/* The padding follows from the output's size, where that is given or `auto_pad` sets it. */
static void crop_spread(struct builder *builder, const struct call *call, const struct tensor *x,
                        struct window *window)
{
    int extra[2] = {0, 0}, wanted[2] = {1, 1};
    read_pair(builder, call, "output_padding", 0, extra, NULL);
    const bool has_size = read_pair(builder, call, "output_shape", 0, wanted, NULL);
    const enum auto_pad pads = auto_pad_of(builder, call);
    for (int i = 0; i < 2; i++) {
        if (has_size || pads == PADS_ODD_AFTER || pads == PADS_ODD_BEFORE) {
            const int64_t size = x->sizes.at[2 + i], stride = window->stride[i];
            const int64_t full =
                (size - 1) * stride + (int64_t)(window->size[i] - 1) * window->dilation[i] + 1;
            const int total =
                onnx_int(builder, full + extra[i] - (has_size ? wanted[i] : size * stride));
            window->before[i] = total < 0 ? 0 : (total + (pads != PADS_ODD_AFTER)) / 2;
            window->after[i] = total - window->before[i];
        }
        window->after[i] -= extra[i];
    }
}

static struct tensor *spread(struct builder *builder, const struct call *call)
{
    struct tensor *x = as_picture(builder, call_input(builder, call, 0));
    struct tensor *weights = as_picture(builder, call_constant(builder, call, 1, "W"));
    struct window window = window_of_weights(builder, call, weights);
    crop_spread(builder, call, x, &window);
    weights = with_outputs_first(builder, weights, window.groups);
    x = build_spread(builder, x, weights, call_optional(call, 2), window);
    return in_input_rank(builder, call, x);
}

const struct onnx_operator ONNX_WINDOWS[] = {
    {"AveragePool", pool, REDUCTION_MEAN},
    {"Conv", convolve, 0},
    {"ConvTranspose", spread, 0},
    {"MaxPool", pool, REDUCTION_GREATEST},
    {0},
};

/* Operations on the rows and columns of pictures. */
#include "network/build_parts.h"

#include <math.h>

enum { BATCH, CHANNELS, ROWS, COLUMNS, PICTURE_RANK };

struct window plain_window(void)
{
    return (struct window){.size = {1, 1}, .stride = {1, 1}, .dilation = {1, 1}, .groups = 1};
}

static void check_picture(struct builder *builder, const struct tensor *x)
{
    REQUIRE(builder, x->sizes.rank == PICTURE_RANK && x->count > 0,
            "%s is not a batch of pictures with channels, rows and columns",
            sizes_text(builder->arena, x->sizes));
}

static void check_pair(struct builder *builder, const char *name, const int *pair, int least)
{
    for (int i = 0; i < 2; i++)
        REQUIRE(builder, pair[i] >= least && pair[i] <= MAX_WINDOW,
                "a window's %s is %d, which is not from %d to %d", name, pair[i], least,
                MAX_WINDOW);
}

static void check_window(struct builder *builder, const struct window *window, int least_padding)
{
    check_pair(builder, "size", window->size, 1);
    check_pair(builder, "stride", window->stride, 1);
    check_pair(builder, "dilation", window->dilation, 1);
    check_pair(builder, "padding", window->before, least_padding);
    check_pair(builder, "padding", window->after, least_padding);
}

static int span_of(const struct window *window, int i)
{
    return (window->size[i] - 1) * window->dilation[i] + 1;
}

struct window build_same_padding(struct builder *builder, struct window window,
                                 const struct tensor *picture, bool odd_goes_before)
{
    check_picture(builder, picture);
    check_window(builder, &window, 0);
    for (int i = 0; i < 2; i++) {
        const int size = picture->sizes.at[ROWS + i];
        const int last_start = (size - 1) / window.stride[i] * window.stride[i];
        const int missing = last_start + span_of(&window, i) - size;
        const int total = missing > 0 ? missing : 0;
        window.before[i] = (total + odd_goes_before) / 2;
        window.after[i] = total - window.before[i];
    }
    return window;
}

/* The sizes of a picture that has a pixel for each place of the window. */
static struct sizes slide(struct builder *builder, const struct tensor *x,
                          const struct window *window, bool rounds_up)
{
    check_window(builder, window, 0);
    struct sizes sizes = x->sizes;
    for (int i = 0; i < 2; i++) {
        const int end = window->before[i] + x->sizes.at[ROWS + i], stride = window->stride[i];
        const int travel =
            end + window->after[i] - span_of(window, i) + (rounds_up ? stride - 1 : 0);
        REQUIRE(builder, travel >= 0, "a window of %d pixels does not fit in %s",
                span_of(window, i), sizes_text(builder->arena, x->sizes));
        const int moves = travel / stride;
        sizes.at[ROWS + i] = rounds_up && moves * stride >= end ? moves : moves + 1;
    }
    return sizes;
}

/* Checks the weights against the picture, and takes the window's size from them. */
static void fit_weights(struct builder *builder, const struct tensor *x,
                        const struct tensor *weights, struct window *window)
{
    check_picture(builder, x);
    REQUIRE(builder, is_constant(weights), "the weights must be constants");
    const struct sizes sizes = weights->sizes;
    REQUIRE(builder,
            sizes.rank == PICTURE_RANK && weights->count > 0 && window->groups > 0 &&
                sizes.at[0] % window->groups == 0 &&
                (int64_t)sizes.at[1] * window->groups == x->sizes.at[CHANNELS],
            "the weights %s in %d groups do not suit the input %s",
            sizes_text(builder->arena, sizes), window->groups,
            sizes_text(builder->arena, x->sizes));
    window->size[0] = sizes.at[ROWS];
    window->size[1] = sizes.at[COLUMNS];
}

static struct tensor *add_weighted(struct builder *builder, struct operation operation,
                                   struct sizes sizes, struct tensor *x, struct tensor *weights,
                                   struct tensor *bias)
{
    const int outputs = weights->sizes.at[0];
    if (!bias)
        bias = add_blank(builder, SIZES(outputs), false).tensor;
    REQUIRE(builder, is_constant(bias) && bias->count == outputs,
            "the bias must be %d constants, one for each output channel", outputs);
    bias = build_reshape(builder, build_as_floats(builder, bias), SIZES(outputs));

    sizes.at[CHANNELS] = outputs;
    limit_work(builder, sizes, weights->count / outputs);
    x = build_as_floats(builder, x);
    return add_operation(builder, operation, sizes, false, x, build_as_floats(builder, weights),
                         bias);
}

struct tensor *build_convolve(struct builder *builder, struct tensor *x, struct tensor *weights,
                              struct tensor *bias, struct window window)
{
    fit_weights(builder, x, weights, &window);
    const struct operation convolve = {.kind = OPERATION_CONVOLVE, .window = window};
    return add_weighted(builder, convolve, slide(builder, x, &window, false), x, weights, bias);
}

struct tensor *build_spread(struct builder *builder, struct tensor *x, struct tensor *weights,
                            struct tensor *bias, struct window window)
{
    fit_weights(builder, x, weights, &window);
    check_window(builder, &window, -MAX_WINDOW);
    int64_t numbers[PICTURE_RANK] = {x->sizes.at[BATCH], 1};
    for (int i = 0; i < 2; i++) {
        numbers[ROWS + i] = (int64_t)(x->sizes.at[ROWS + i] - 1) * window.stride[i] +
                            span_of(&window, i) - window.before[i] - window.after[i];
        REQUIRE(builder, numbers[ROWS + i] > 0, "the padding crops all of the output");
    }
    const struct operation spread = {.kind = OPERATION_SPREAD, .window = window};
    return add_weighted(builder, spread, build_sizes(builder, numbers, PICTURE_RANK), x, weights,
                        bias);
}

struct tensor *build_pool(struct builder *builder, enum reduction reduction, struct tensor *x,
                          struct window window, bool rounds_up)
{
    check_picture(builder, x);
    REQUIRE(builder, reduction == REDUCTION_MEAN || reduction == REDUCTION_GREATEST,
            "a pool takes the mean or the greatest");
    const struct sizes sizes = slide(builder, x, &window, rounds_up);
    for (int i = 0; i < 2; i++)
        REQUIRE(builder,
                window.before[i] < span_of(&window, i) && window.after[i] < span_of(&window, i),
                "a pool's padding must be shorter than its window");
    limit_work(builder, sizes, (int64_t)window.size[0] * window.size[1]);

    window.groups = 1;
    const struct operation pool = {
        .kind = OPERATION_POOL, .reduction = reduction, .window = window};
    return add_operation(builder, pool, sizes, x->is_whole && reduction == REDUCTION_GREATEST, x,
                         NULL, NULL);
}

struct tensor *build_resize(struct builder *builder, struct tensor *x, int rows, int columns,
                            struct sampling sampling)
{
    check_picture(builder, x);
    REQUIRE(builder, rows > 0 && columns > 0, "a picture cannot be resized to %dx%d", columns,
            rows);
    REQUIRE(builder, isfinite(sampling.cubic_sharpness), "the cubic filter's coefficient is %g",
            sampling.cubic_sharpness);
    const struct sizes sizes = SIZES(x->sizes.at[BATCH], x->sizes.at[CHANNELS], rows, columns);
    const bool is_nearest = sampling.filter == SAMPLING_NEAREST;
    bool changes_nothing = same_sizes(sizes, x->sizes);
    for (int i = 0; i < 2; i++) {
        const double scale = sampling.scale[i], shift = sampling.shift[i];
        REQUIRE(builder, fabs(scale) * sizes.at[ROWS + i] + fabs(shift) <= 2.0 * MAX_ELEMENTS,
                "a resize samples far outside its input");
        changes_nothing &= scale == 1 && (is_nearest ? floor(shift) : shift) == 0;
    }
    if (changes_nothing)
        return x;
    const struct operation resize = {.kind = OPERATION_RESIZE, .sampling = sampling};
    return add_operation(builder, resize, sizes, x->is_whole && is_nearest, x, NULL, NULL);
}

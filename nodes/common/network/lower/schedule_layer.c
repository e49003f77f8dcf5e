#include "network/lower/schedule_layer.h"

/* Kernels find a picture's pixels by plain steps. */
static bool has_plain_pixels(const struct view *view)
{
    return !view->axes[0].inner && !view->axes[2].inner && !view->axes[3].inner;
}

static struct view picture_of(struct schedule *schedule, const struct tensor *tensor)
{
    const struct view layout = layout_of(schedule, tensor);
    return has_plain_pixels(&layout)
               ? view_of(schedule, tensor)
               : rearranged(schedule, tensor, view_channels_last(tensor->sizes));
}

static struct step *add_picture_layer(struct schedule *schedule, enum layer layer,
                                      const struct operation *operation, struct view input)
{
    const struct tensor *output = operation->output;
    struct step *step = add_layer(schedule, layer, output, view_channels_last(output->sizes));
    step->inputs[0] = input;
    step->window = operation->window;
    step->lane_axis = 1;
    return step;
}

/* Finds for each axis of a tensor in a step which of the step's axes it is. False if there is a
 * reshape between them. */
static bool trace_axes(const struct schedule *schedule, const struct tensor *tensor, int *order)
{
    const int rank = tensor->sizes.rank;
    for (int i = 0; i < rank; i++)
        order[i] = i;
    for (const struct tensor *parent; (parent = value_of(schedule, tensor)->parent);
         tensor = parent) {
        if (tensor->maker->kind == OPERATION_RESHAPE || parent->sizes.rank != rank)
            return false;
        for (int i = 0; tensor->maker->kind == OPERATION_TRANSPOSE && i < rank; i++)
            order[i] = tensor->maker->order[order[i]];
    }
    return true;
}

/* If `tensor` is a picture with zeros around it, gives that picture and widens the padding. */
static bool see_through_pad(const struct schedule *schedule, const struct tensor *tensor,
                            struct view *picture, struct window *window)
{
    const struct value *value = value_of(schedule, tensor);
    int order[MAX_RANK] = {0};
    if (!value->step || value->step->layer != LAYER_PAD || value->term->kind != TERM_LAYER ||
        !trace_axes(schedule, tensor, order))
        return false;
    const struct operation *pad = value->step->operation;
    *picture = view_transposed(&value->step->inputs[0], order);
    bool can_fold = pad->padding == PADDING_CONSTANT && pad->fill == 0 && has_plain_pixels(picture);
    for (int i = 0; i < 4; i++) {
        const int before = pad->before[order[i]];
        const int after = tensor->sizes.at[i] - picture->axes[i].size - before;
        can_fold &= i < 2 ? !before && !after : before >= 0 && after >= 0;
    }
    for (int side = 0; can_fold && side < 2; side++)
        window->before[side] += pad->before[order[2 + side]];
    return can_fold;
}

/* Whether the convolution can sample the image for itself. */
static bool can_read_image(const struct schedule *schedule, const struct operation *convolution)
{
    enum { MAX_IMAGE_TERMS = 8 }; /* each may take one of the launch's bindings */
    const struct value *value = value_of(schedule, convolution->inputs.items[0]);
    const int64_t rows = patch_side(&convolution->window, 0);
    int order[MAX_RANK] = {0};
    return convolution->kind == OPERATION_CONVOLVE && value->step &&
           value->step->layer == LAYER_IMAGE && !value->term->home &&
           value->term->index <= MAX_IMAGE_TERMS &&
           patch_side(&convolution->window, 1) <= MAX_PATCH_PIXELS / rows &&
           trace_axes(schedule, convolution->inputs.items[0], order) &&
           order[1] == value->step->lane_axis && order[0] == 0 && order[2] < order[3];
}

static enum layer convolution_layer(const struct operation *convolution,
                                    const struct window *window, const struct view *input)
{
    const int *outputs = convolution->output->sizes.at;
    if (convolution->kind == OPERATION_SPREAD)
        return LAYER_SPREAD;
    if (window->groups == input->axes[1].size && window->groups == outputs[1])
        return LAYER_DEPTHWISE;
    for (int side = 0; side < 2; side++)
        if (window->size[side] > 1 || window->before[side] ||
            (outputs[2 + side] - 1) * window->stride[side] >= input->axes[2 + side].size)
            return LAYER_DENSE;
    return LAYER_POINTWISE;
}

void schedule_convolution(struct schedule *schedule, const struct operation *convolution)
{
    const struct tensor *input = convolution->inputs.items[0];
    struct step *step;
    if (can_read_image(schedule, convolution)) {
        step = add_picture_layer(schedule, LAYER_FIRST, convolution, layout_of(schedule, input));
        step->image_step = value_of(schedule, input)->step;
        step->image_term = value_of(schedule, input)->term;
    } else {
        struct window window = convolution->window;
        struct view picture;
        if (convolution->kind == OPERATION_SPREAD ||
            !see_through_pad(schedule, input, &picture, &window))
            picture = picture_of(schedule, input);
        step = add_picture_layer(schedule, convolution_layer(convolution, &window, &picture),
                                 convolution, picture);
        step->window = window;
    }
    const int outputs = convolution->output->sizes.at[1];
    step->gains = NEW_ARRAY(schedule->arena, float, outputs);
    step->biases = NEW_ARRAY(schedule->arena, float, outputs);
    for (int i = 0; i < outputs; i++) {
        step->gains[i] = 1;
        step->biases[i] = convolution->inputs.items[2]->floats[i];
    }
}

void schedule_picture(struct schedule *schedule, const struct operation *operation)
{
    add_picture_layer(schedule, operation->kind == OPERATION_POOL ? LAYER_POOL : LAYER_RESIZE,
                      operation, picture_of(schedule, operation->inputs.items[0]));
}

void schedule_multiply(struct schedule *schedule, const struct operation *multiply)
{
    const struct tensor *output = multiply->output;
    struct step *step = add_layer(schedule, LAYER_MULTIPLY, output, view_in_order(output->sizes));
    step->lane_axis = output->sizes.rank - 1;
    for (int i = 0; i < 2; i++)
        step->inputs[i] = view_of(schedule, multiply->inputs.items[i]);
}

void schedule_pad(struct schedule *schedule, const struct operation *pad)
{
    const struct view input = view_of(schedule, pad->inputs.items[0]);
    add_layer(schedule, LAYER_PAD, pad->output, view_like(pad->output->sizes, &input))->inputs[0] =
        input;
}

void schedule_gather(struct schedule *schedule, const struct operation *gather)
{
    const struct tensor *output = gather->output;
    struct step *step = add_layer(schedule, LAYER_GATHER, output, view_in_order(output->sizes));
    for (int i = 0; i < 2; i++)
        step->inputs[i] = view_of(schedule, gather->inputs.items[i]);
}

static bool sweeps_axis(const struct operation *operation, int axis)
{
    switch (operation->kind) {
    case OPERATION_SOFTMAX: return axis == operation->axis;
    case OPERATION_NORMALIZE: return axis >= operation->axis;
    default: return operation->output->sizes.at[axis] == 1;
    }
}

void schedule_sweep(struct schedule *schedule, const struct operation *operation)
{
    const enum layer layer = operation->kind == OPERATION_REDUCE    ? LAYER_REDUCE
                             : operation->kind == OPERATION_SOFTMAX ? LAYER_SOFTMAX
                                                                    : LAYER_NORMALIZE;
    const struct view input = view_of(schedule, operation->inputs.items[0]);
    const struct tensor *output = operation->output;
    struct step *step = add_layer(schedule, layer, output, view_like(output->sizes, &input));
    step->inputs[0] = input;
    for (int i = 0; i < input.rank; i++)
        if (input.axes[i].size > 1 && sweeps_axis(operation, i))
            step->swept_axes |= 1U << i;
    step->lane_axis = view_closest_axis(&input, step->swept_axes);
}

#include "network/lower/schedule_move.h"

/* The output is the input's elements, in its step or its memory, seen through `view`. */
static void alias(struct schedule *schedule, const struct operation *operation,
                  const struct view *view)
{
    const struct value *input = value_of(schedule, operation->inputs.items[0]);
    struct value *output = value_of(schedule, operation->output);
    output->view = *view;
    if (input->step) {
        hold_in_step(schedule, operation->output, input->step, input->term, view);
        output->parent = operation->inputs.items[0];
    }
}

void schedule_transpose(struct schedule *schedule, const struct operation *transpose)
{
    const struct view input = layout_of(schedule, transpose->inputs.items[0]);
    const struct view output = view_transposed(&input, transpose->order);
    alias(schedule, transpose, &output);
}

void schedule_reshape(struct schedule *schedule, const struct operation *reshape)
{
    const struct tensor *input = reshape->inputs.items[0];
    struct view view = layout_of(schedule, input);
    if (view_reshape(&view, reshape->output->sizes)) {
        alias(schedule, reshape, &view);
        return;
    }
    view = view_in_order(reshape->output->sizes);
    view.buffer = rearranged(schedule, input, view_in_order(input->sizes)).buffer;
    value_of(schedule, reshape->output)->view = view;
}

static bool slice_all_axes(struct view *view, const struct operation *slice)
{
    for (int i = 0; i < view->rank; i++)
        if (!view_slice(view, i, slice->starts[i], slice->steps[i], slice->output->sizes.at[i]))
            return false;
    return true;
}

void schedule_slice(struct schedule *schedule, const struct operation *slice)
{
    const struct tensor *input = slice->inputs.items[0];
    const struct view layout = layout_of(schedule, input);
    struct view view = layout;
    if (slice_all_axes(&view, slice)) {
        view.buffer = view_of(schedule, input).buffer;
    } else {
        view = rearranged(schedule, input, view_like(input->sizes, &layout));
        slice_all_axes(&view, slice);
    }
    value_of(schedule, slice->output)->view = view;
}

/* Has the step of another piece of the same size copy this one, which saves a launch. */
static bool copy_alongside(struct schedule *schedule, const struct operation *concat,
                           const struct tensor *piece, const struct view *target)
{
    EACH (other, concat->inputs) {
        struct step *step = value_of(schedule, other)->step;
        if (!step || other->count != piece->count || ready_at(schedule, piece) > step->index ||
            !step_has_room(step, 2))
            continue;
        struct view from = layout_of(schedule, piece), to = *target;
        if (!pull_back(schedule, other, &from) || !pull_back(schedule, other, &to))
            continue;
        from.buffer = view_of(schedule, piece).buffer;
        step_add_store(schedule->arena, step, step_add_load(schedule->arena, step, &from), &to);
        return true;
    }
    return false;
}

static struct view new_whole(struct schedule *schedule, const struct operation *concat)
{
    const struct tensor *largest = concat->inputs.items[0];
    EACH (piece, concat->inputs)
        largest = piece->count > largest->count ? piece : largest;
    const struct view model = layout_of(schedule, largest);
    struct view whole = view_like(concat->output->sizes, &model);
    whole.buffer = new_scratch(schedule, concat->output);
    return whole;
}

void schedule_concat(struct schedule *schedule, const struct operation *concat)
{
    struct view *whole = &value_of(schedule, concat->output)->view;
    if (!whole->buffer)
        *whole = new_whole(schedule, concat);
    int start = 0;
    EACH (piece, concat->inputs) {
        const int size = piece->sizes.at[concat->axis];
        struct view target = *whole;
        view_slice(&target, concat->axis, start, 1, size);
        start += size;
        if (!store_from_step(schedule, piece, target) &&
            !copy_alongside(schedule, concat, piece, &target))
            store_tensor(schedule, piece, target);
    }
}

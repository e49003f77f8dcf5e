#include "network/lower/values.h"

struct buffer *new_scratch(struct schedule *schedule, const struct tensor *tensor)
{
    return NEW(schedule->arena, struct buffer, BUFFER_SCRATCH, .count = (int)tensor->count);
}

struct step *add_step(struct schedule *schedule, enum layer layer, struct view layout)
{
    struct step *step = NEW(schedule->arena, struct step, schedule->steps.count, layer,
                            .layout = layout, .lane_axis = view_closest_axis(&layout, 0));
    APPEND(schedule->arena, schedule->steps, step);
    return step;
}

void postpone_step(struct schedule *schedule, struct step *step)
{
    schedule->steps.items[step->index] = NEW(schedule->arena, struct step, .index = step->index);
    step->index = schedule->steps.count;
    APPEND(schedule->arena, schedule->steps, step);
}

void hold_in_step(struct schedule *schedule, const struct tensor *tensor, struct step *step,
                  struct term *term, const struct view *layout)
{
    struct value *value = value_of(schedule, tensor);
    value->step = step;
    value->term = term;
    value->view = *layout;
    term->waiting_readers += value->readers;
}

struct step *add_layer(struct schedule *schedule, enum layer layer, const struct tensor *tensor,
                       struct view layout)
{
    struct step *step = add_step(schedule, layer, layout);
    step->operation = tensor->maker;
    struct term *term = step_add_term(schedule->arena, step, (struct term){.kind = TERM_LAYER});
    hold_in_step(schedule, tensor, step, term, &layout);
    return step;
}

static struct buffer *new_table(struct arena *arena, const struct tensor *constant)
{
    const float *data = constant->floats;
    if (constant->wholes) {
        float *converted = NEW_ARRAY(arena, float, constant->count);
        for (int64_t i = 0; i < constant->count; i++)
            converted[i] = (float)constant->wholes[i];
        data = converted;
    }
    return NEW(arena, struct buffer, BUFFER_TABLE, .count = (int)constant->count, .data = data);
}

struct view layout_of(struct schedule *schedule, const struct tensor *tensor)
{
    struct value *value = value_of(schedule, tensor);
    if (!value->step && !value->view.buffer) {
        value->view = view_in_order(tensor->sizes);
        value->view.buffer = new_table(schedule->arena, tensor);
    }
    return value->view;
}

struct view view_of(struct schedule *schedule, const struct tensor *tensor)
{
    const struct value *value = value_of(schedule, tensor);
    struct view view = layout_of(schedule, tensor);
    if (!value->step)
        return view;
    if (!value->term->home) {
        struct view home = value->step->layout;
        home.buffer = value->term->home = new_scratch(schedule, tensor);
        step_add_store(schedule->arena, value->step, value->term, &home);
    }
    view.buffer = value->term->home;
    return view;
}

int ready_at(const struct schedule *schedule, const struct tensor *tensor)
{
    const struct value *value = value_of(schedule, tensor);
    if (value->step)
        return value->step->index + 1;
    return value->view.buffer ? value->view.buffer->ready_at : 0;
}

bool pull_back(const struct schedule *schedule, const struct tensor *tensor, struct view *view)
{
    for (const struct tensor *parent; (parent = value_of(schedule, tensor)->parent);
         tensor = parent) {
        if (tensor->maker->kind == OPERATION_TRANSPOSE)
            *view = view_untransposed(view, tensor->maker->order);
        else if (!view_reshape(view, parent->sizes))
            return false;
    }
    return true;
}

bool trace_axes(const struct schedule *schedule, const struct tensor *tensor, int *order)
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

bool find_padded(const struct schedule *schedule, const struct tensor *tensor, struct term *load)
{
    const struct term *term = value_of(schedule, tensor)->term;
    int order[MAX_RANK] = {0};
    if (!term || term->kind != TERM_PADDED || !trace_axes(schedule, tensor, order))
        return false;
    *load =
        (struct term){TERM_PADDED, .view = view_transposed(&term->view, order), .pad = term->pad};
    for (int i = 0; i < tensor->sizes.rank; i++)
        load->before[i] = term->before[order[i]];
    return true;
}

/* A pixel is written whole, so its channels must be a work-item's lanes. */
static bool lanes_suit(const struct view *target, int lane_axis)
{
    const struct axis lanes = target->axes[lane_axis];
    return target->buffer->kind != BUFFER_IMAGE_OUT ||
           (lanes.size == target->buffer->channels && !lanes.inner && lanes.step <= 1);
}

bool store_from_step(struct schedule *schedule, const struct tensor *tensor, struct view target)
{
    const struct value *value = value_of(schedule, tensor);
    if (!value->step || !step_has_room(value->step, 1) || !pull_back(schedule, tensor, &target) ||
        !lanes_suit(&target, value->step->lane_axis))
        return false;
    step_add_store(schedule->arena, value->step, value->term, &target);
    return true;
}

void store_tensor(struct schedule *schedule, const struct tensor *tensor, struct view target)
{
    if (store_from_step(schedule, tensor, target))
        return;
    const struct view source = view_of(schedule, tensor);
    struct step *copy = add_step(schedule, LAYER_NONE, target);
    if (!lanes_suit(&target, copy->lane_axis))
        copy->lane_axis = target.rank; /* a grey image */
    step_add_store(schedule->arena, copy, step_add_load(schedule->arena, copy, &source), &target);
}

struct view rearranged(struct schedule *schedule, const struct tensor *tensor, struct view layout)
{
    layout.buffer = new_scratch(schedule, tensor);
    store_tensor(schedule, tensor, layout);
    return layout;
}

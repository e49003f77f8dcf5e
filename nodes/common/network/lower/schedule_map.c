#include "network/lower/schedule_map.h"

#include <math.h>

/* The input whose step could compute the map too, or NULL. */
static const struct tensor *find_host(const struct schedule *schedule, const struct operation *map)
{
    const struct tensor *host = NULL;
    int latest = 0;
    EACH (input, map->inputs) {
        const int ready = ready_at(schedule, input);
        if (ready > latest)
            host = NULL;
        if (ready >= latest && value_of(schedule, input)->step &&
            input->count == map->output->count)
            host = input;
        latest = ready > latest ? ready : latest;
    }
    return host;
}

/* Where the host's step would find `input`: as one of its terms, or through `view`. */
static bool can_reach(struct schedule *schedule, const struct operation *map,
                      const struct tensor *host, const struct tensor *input, struct view *view)
{
    const struct step *step = value_of(schedule, host)->step;
    const struct view layout = layout_of(schedule, input);
    *view = view_broadcast(&layout, map->output->sizes);
    if (!view_reshape(view, host->sizes))
        return false;
    if (value_of(schedule, input)->step == step)
        return views_agree(view, &value_of(schedule, host)->view);
    return ready_at(schedule, input) <= step->index && pull_back(schedule, host, view);
}

static bool is_constant_by_channel(const struct view *view)
{
    bool is_so = view->buffer && view->buffer->kind == BUFFER_TABLE;
    for (int i = 0; i < view->rank; i++)
        is_so &= i == 1 || !(view->axes[i].step || view->axes[i].outer_step);
    for (int channel = 0; is_so && channel < view->axes[1].size; channel++) {
        const float *numbers = view->buffer->data;
        is_so = isfinite(numbers[view->offset + axis_offset(view->axes[1], channel)]);
    }
    return is_so;
}

/* Changes a convolution's weights so that it gives the map's result, if nothing wants its own. */
static bool fold_into_weights(struct step *step, enum function function, const struct view *other)
{
    const bool adds = function == FUNCTION_ADD || function == FUNCTION_SUBTRACT;
    if (!step->gains || step->terms.count > 1 || step->stores.count ||
        step->terms.items[0]->waiting_readers > 1 || (!adds && function != FUNCTION_MULTIPLY) ||
        !is_constant_by_channel(other))
        return false;
    const float *numbers = other->buffer->data;
    for (int channel = 0; channel < other->axes[1].size; channel++) {
        const float number = numbers[other->offset + axis_offset(other->axes[1], channel)];
        if (adds) {
            step->biases[channel] += function == FUNCTION_ADD ? number : -number;
        } else {
            step->gains[channel] *= number;
            step->biases[channel] *= number;
        }
    }
    return true;
}

static struct term *add_joined_term(struct schedule *schedule, const struct operation *map,
                                    const struct tensor *host, struct view *views)
{
    struct step *step = value_of(schedule, host)->step;
    const bool is_host_first = map->inputs.items[0] == host;
    if (map->inputs.count == 2 && (is_host_first || map->function != FUNCTION_SUBTRACT) &&
        fold_into_weights(step, map->function, &views[is_host_first]))
        return step->terms.items[0];
    struct term term = {TERM_FUNCTION, .function = map->function};
    for (int i = 0; i < map->inputs.count; i++) {
        const struct value *value = value_of(schedule, map->inputs.items[i]);
        if (value->step == step) {
            term.arguments[i] = value->term;
        } else {
            views[i].buffer = view_of(schedule, map->inputs.items[i]).buffer;
            term.arguments[i] = step_add_load(schedule->arena, step, &views[i]);
        }
    }
    return step_add_term(schedule->arena, step, term);
}

static bool join(struct schedule *schedule, const struct operation *map)
{
    const struct tensor *host = find_host(schedule, map);
    if (!host)
        return false;
    const struct value *value = value_of(schedule, host);
    if (!step_has_room(value->step, map->inputs.count))
        return false;
    struct view views[3] = {0};
    for (int i = 0; i < map->inputs.count; i++)
        if (!can_reach(schedule, map, host, map->inputs.items[i], &views[i]))
            return false;
    const struct view layout = view_broadcast(&value->view, map->output->sizes);
    hold_in_step(schedule, map->output, value->step, add_joined_term(schedule, map, host, views),
                 &layout);
    value_of(schedule, map->output)->parent = host;
    return true;
}

static bool has_all_of(const struct tensor *input, const struct tensor *output)
{
    return input->count == output->count && input->sizes.rank == output->sizes.rank;
}

/* Has the step of the other input do this one's padding, as in a residual that gains channels. */
static bool join_padded(struct schedule *schedule, const struct operation *map, int side)
{
    if (map->inputs.count != 2)
        return false;
    const struct tensor *padded = map->inputs.items[side], *host = map->inputs.items[1 - side];
    const struct value *value = value_of(schedule, host);
    struct step *step = value->step;
    struct term seen;
    int order[MAX_RANK] = {0};
    if (!step || step == value_of(schedule, padded)->step || !has_all_of(padded, map->output) ||
        !has_all_of(host, map->output) || !find_padded(schedule, padded, &seen) ||
        !trace_axes(schedule, host, order) || !step_has_room(step, 2))
        return false;
    if (seen.view.buffer->ready_at > step->index) {
        if (step->stores.count)
            return false;
        postpone_step(schedule, step);
    }
    struct term load = {TERM_PADDED, .view = view_untransposed(&seen.view, order), .pad = seen.pad};
    for (int i = 0; i < host->sizes.rank; i++)
        load.before[order[i]] = seen.before[i];
    struct term term = {TERM_FUNCTION, .function = map->function};
    term.arguments[side] = step_add_term(schedule->arena, step, load);
    term.arguments[1 - side] = value->term;
    hold_in_step(schedule, map->output, step, step_add_term(schedule->arena, step, term),
                 &value->view);
    value_of(schedule, map->output)->parent = host;
    return true;
}

void schedule_map(struct schedule *schedule, const struct operation *map)
{
    if (join_padded(schedule, map, 0) || join_padded(schedule, map, 1) || join(schedule, map))
        return;
    struct view views[3] = {0};
    int largest = 0;
    for (int i = 0; i < map->inputs.count; i++) {
        const struct view view = view_of(schedule, map->inputs.items[i]);
        views[i] = view_broadcast(&view, map->output->sizes);
        if (map->inputs.items[i]->count > map->inputs.items[largest]->count)
            largest = i;
    }
    struct step *step =
        add_step(schedule, LAYER_NONE, view_like(map->output->sizes, &views[largest]));
    struct term term = {TERM_FUNCTION, .function = map->function};
    for (int i = 0; i < map->inputs.count; i++)
        term.arguments[i] = step_add_load(schedule->arena, step, &views[i]);
    hold_in_step(schedule, map->output, step, step_add_term(schedule->arena, step, term),
                 &step->layout);
}

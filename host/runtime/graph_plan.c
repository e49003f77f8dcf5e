#include "runtime/graph_plan.h"

#include "compile/describe.h"
#include "runtime/entry.h"
#include "runtime/executor_values.h"

ph_status graph_open_device(ph_graph *graph)
{
    struct surroundings *around = &graph->surroundings;
    if (around->device)
        return PH_OK;
    TRY(context_device(graph->context, &around->device));
    pthread_mutex_lock(&graph->context->lock);
    around->launch = graph->context->launch;
    pthread_mutex_unlock(&graph->context->lock);
    return PH_OK;
}

/* If a new plan has taken over, counts it, and drops the ports and taps of pins that are gone. */
static void notice_new_plan(ph_graph *graph)
{
    struct surroundings *around = &graph->surroundings;
    const struct executor *current = planner_current(graph->planner);
    if (!current || graph->stats.plans == planner_count(graph->planner))
        return;
    graph->stats.plans = planner_count(graph->planner);
    graph->stats.passes = plan_pass_count(current->plan);
    graph->stats.device_bytes = current->plan->device_bytes;
    ports_prune(&around->ports, around->device, graph->network, current->plan->network);
    taps_prune(&around->taps, around->device, graph->network, current->plan->network);
}

bool graph_retreat(ph_graph *graph, bool replanning)
{
    if (!trials_have_suspect(&graph->trials, replanning))
        return false;
    planner_invalidate(
        graph->planner,
        trials_retreat(&graph->trials, replanning, planner_current(graph->planner), &graph->log));
    return true;
}

ph_status graph_poll(ph_graph *graph, enum poll_reason reason)
{
    const struct surroundings *around = &graph->surroundings;
    if (reason != POLL_FOR_SHAPES)
        TRY(graph_open_device(graph));
    planner_invalidate(graph->planner, taps_notice_aliasing(around->taps, around->ports));
    ph_status status = PH_OK;
    do
        status = planner_poll(graph->planner, graph->network, reason);
    while (status < 0 && graph_retreat(graph, true));
    notice_new_plan(graph);
    return status;
}

ph_status graph_replace_network(ph_graph *graph, struct network *network, bool needs_plan)
{
    const ph_status status = needs_plan ? planner_try(graph->planner, network) : PH_OK;
    if (status != PH_OK) {
        network_release(network);
        return status;
    }
    trials_move(&graph->trials, network);
    network_release(graph->network);
    graph->network = network;
    if (!needs_plan)
        executor_send_all(planner_current(graph->planner), network);
    notice_new_plan(graph);
    return PH_OK;
}

ph_status ph_graph_prepare(ph_graph *graph)
{
    ENTER(graph);
    return graph_poll(graph, POLL_FOR_PROGRESS);
}

ph_status ph_graph_await_plan(ph_graph *graph)
{
    ENTER(graph);
    return graph_poll(graph, POLL_FOR_COMPLETION);
}

static bool look_up(const struct plan *plan, const char *pin, ph_shape *shape,
                    struct extent *extent)
{
    const struct terminal *terminal = network_lookup(plan->network, pin, true);
    if (!terminal)
        return false;
    *shape = plan->shapes[terminal->index];
    *extent = plan->extents[terminal->index];
    /* The registry's copy of the name outlives this plan. */
    const ph_record *record = registry_record(plan->network->registry, shape->record);
    shape->record = record ? record->name : NULL;
    return true;
}

static ph_status foresee(ph_graph *graph, const char *pin, ph_shape *shape, struct extent *extent)
{
    /* Only trying tells whether the next frame will have a value that is on trial. */
    if (trials_have_suspect(&graph->trials, true) && !planner_current(graph->planner))
        graph_poll(graph, POLL_FOR_PROGRESS);
    error_clear();
    graph_poll(graph, POLL_FOR_SHAPES);
    const struct executor *current = planner_current(graph->planner);
    if (current && look_up(current->plan, pin, shape, extent))
        return PH_OK;

    struct plan *plan = NULL;
    if (!network_find(graph->network, pin, true, graph->network->path))
        return PH_ERROR_INVALID;
    TRY(plan_in(&graph->surroundings, graph->network, true, &plan));
    look_up(plan, pin, shape, extent);
    plan_release(plan);
    return PH_OK;
}

ph_status ph_graph_shape(ph_graph *graph, const char *pin, ph_shape *shape)
{
    ENTER(graph && pin && shape);
    return foresee(graph, pin, shape, &(struct extent){0});
}

ph_status ph_graph_measured_in(ph_graph *graph, const char *pin, int32_t *image_width,
                               int32_t *image_height)
{
    ENTER(graph && pin && image_width && image_height);
    struct extent extent = {0};
    TRY(foresee(graph, pin, &(ph_shape){0}, &extent));
    *image_width = extent.width;
    *image_height = extent.height;
    return PH_OK;
}

struct description {
    ph_graph *graph;
    const struct plan *plan;
    ph_plan_style style;
    const char **text;
};

static void describe(void *argument)
{
    const struct description *wanted = argument;
    *wanted->text = plan_describe(wanted->plan, wanted->style, &wanted->graph->text);
}

ph_status ph_graph_plan(ph_graph *graph, ph_plan_style style, const char **text)
{
    ENTER(graph && text);
    struct plan *plan = NULL;
    TRY(plan_in(&graph->surroundings, graph->network, false, &plan));
    arena_free(&graph->text);
    const ph_status status =
        error_try(&graph->text, describe, &(struct description){graph, plan, style, text});
    plan_release(plan);
    return status;
}

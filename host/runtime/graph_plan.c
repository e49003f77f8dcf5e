/* Keeping the running plan up to date with the graph, its ports and its taps. */
#include "runtime/graph.h"

#include "base/text.h"
#include "compile/describe.h"
#include "model/document.h"

struct planning {
    const ph_graph *graph;
    struct network *network;
    struct arena arena;
    struct plan_request request;
};

static struct port_request port_state(const ph_graph *graph, const struct terminal *input)
{
    const struct port *port = port_find(graph, input->name);
    const ph_record *record = registry_record(graph->network->registry, input->pin->record);
    const bool fits = port && port->now.shape.type == input->pin->type &&
                      (!record || record->size == port->now.shape.width);
    return fits ? port->now : (struct port_request){0};
}

static bool needs_stand_in(const ph_graph *graph, const struct terminal *input)
{
    return graph->stand_in && input->pin->type == PH_TYPE_IMAGE && !input->pin->optional &&
           !port_state(graph, input).shape.type;
}

/* Stand-ins take the size of the first image that was fed. */
static cJSON *add_stand_ins(struct network *network, void *argument)
{
    const struct planning *planning = argument;
    ph_shape size = {0};
    EACH (input, planning->network->ports)
        if (size.type != PH_TYPE_IMAGE)
            size = port_state(planning->graph, input).shape;
    cJSON *document = document_of_network(&network->arena, planning->network);
    EACH (input, planning->network->ports)
        if (needs_stand_in(planning->graph, input))
            document_stand_in(&network->arena, document, input->name, planning->graph->stand_in,
                              size.type == PH_TYPE_IMAGE ? size.width : 0, size.height);
    return document;
}

static void gather_request(void *argument)
{
    struct planning *planning = argument;
    const ph_graph *graph = planning->graph;
    const struct network *network = planning->network;
    struct port_request *ports = NEW_ARRAY(&planning->arena, struct port_request, MAX_PORTS);
    EACH (input, network->ports)
        ports[input->port] = port_state(graph, input);

    int count = network->outputs.count;
    for (const struct tap *tap = graph->taps; tap; tap = tap->next)
        count++;
    struct outlet_request *outlets = NEW_ARRAY(&planning->arena, struct outlet_request, count);
    count = 0;
    EACH (output, network->outputs) {
        const struct tap *tap = tap_find(graph, output->name);
        if (!tap || !(tap->is_watched || tap->target.format))
            outlets[count++] = (struct outlet_request){output->name, .is_read = true};
    }
    for (const struct tap *tap = graph->taps; tap; tap = tap->next)
        outlets[count++] = (struct outlet_request){tap->name, tap->is_watched, tap->target};
    planning->request.ports = ports;
    planning->request.outlets = outlets;
    planning->request.outlet_count = count;
}

static ph_status make_plan(const ph_graph *graph, struct network *network, bool shapes_only,
                           struct plan **plan)
{
    struct planning planning = {graph, network, .request.shapes_only = shapes_only};
    planning.request.launch = graph->launch;
    planning.request.fuse = !(graph->flags & PH_GRAPH_NO_FUSE);
    planning.request.keeps_buffers_apart = graph->flags & PH_GRAPH_NO_REUSE;
    bool has_stand_ins = false;
    EACH (input, network->ports)
        has_stand_ins |= needs_stand_in(graph, input);
    if (has_stand_ins)
        TRY(network_create(
            &(struct network_recipe){.base = network, .make = add_stand_ins, .argument = &planning},
            &planning.request.network));
    else
        planning.request.network = network_retain(network);

    ph_status status = error_try(&planning.arena, gather_request, &planning);
    if (status == PH_OK)
        status = plan_create(&planning.request, plan);
    arena_free(&planning.arena);
    network_release(planning.request.network);
    return status;
}

void graph_send_value(ph_graph *graph, const struct terminal *terminal)
{
    if (!graph->running)
        return;
    const struct plan *plan = graph->running->plan;
    const struct terminal *planned = map_get(&plan->network->inputs_by_name, terminal->name);
    if (planned && planned->pin->type == terminal->pin->type && plan->settings[planned->index])
        executor_set(graph->running, plan->settings[planned->index], terminal->value.numbers);
}

void graph_release_executor(ph_graph *graph, struct executor *executor)
{
    if (!executor || --executor->references > 0)
        return;
    if (graph->builder)
        builder_discard(graph->builder, executor);
    else
        executor_destroy(executor);
}

static void keep_network(struct network **kept, struct network *network)
{
    struct network *old = *kept;
    *kept = network ? network_retain(network) : NULL;
    network_release(old);
}

static void adopt(ph_graph *graph, struct executor *executor, struct network *network)
{
    if (graph->running)
        executor_inherit(executor, graph->running);
    graph_release_executor(graph, graph->running);
    graph->running = executor;
    keep_network(&graph->proven, network);
    graph->is_stranded = false;
    EACH (terminal, graph->network->terminals)
        if (!terminal->is_output && !terminal->link)
            graph_send_value(graph, terminal);
    graph->stats.plans++;
    graph->stats.passes = plan_pass_count(executor->plan);
    graph->stats.device_bytes = executor->plan->device_bytes;
    if (network == graph->network) {
        ports_destroy(graph, false);
        taps_destroy(graph, false);
    }
}

bool graph_can_carry_on(const ph_graph *graph)
{
    return (graph->flags & PH_GRAPH_LIVE) && graph->running && !graph->is_stranded;
}

static ph_status build_plan(ph_graph *graph, struct network *network)
{
    const bool poisons = graph->flags & PH_GRAPH_POISON;
    struct plan *plan = NULL;
    struct executor *executor = NULL;
    TRY(graph_open_device(graph));
    if ((graph->flags & PH_GRAPH_LIVE) && !graph->builder)
        TRY(builder_create(graph->device, poisons, &graph->builder));
    TRY(make_plan(graph, network, false, &plan));
    if (graph->builder)
        builder_post(graph->builder, graph_can_carry_on(graph) ? plan : NULL);
    if (graph_can_carry_on(graph)) {
        keep_network(&graph->building, network);
        return PH_OK;
    }
    keep_network(&graph->building, NULL);
    TRY(executor_create(graph->device, plan, poisons, &executor));
    adopt(graph, executor, network);
    return PH_OK;
}

void graph_outdate(ph_graph *graph)
{
    graph->is_stale = true;
    if (graph->builder)
        builder_post(graph->builder, NULL);
    keep_network(&graph->building, NULL);
}

ph_status graph_keep_proven(ph_graph *graph)
{
    struct network *copy = NULL;
    if (!(graph->flags & PH_GRAPH_LIVE) || graph->proven != graph->network)
        return PH_OK;
    TRY(network_create(&(struct network_recipe){.base = graph->network,
                                                .make = document_copy,
                                                .argument = graph->network},
                       &copy));
    network_release(graph->proven);
    graph->proven = copy;
    return PH_OK;
}

ph_status graph_replace_network(ph_graph *graph, struct network *network, bool needs_plan)
{
    struct network *old = graph->network;
    graph->network = network;
    if (!needs_plan) {
        keep_network(&graph->proven, graph->proven == old ? network : graph->proven);
        network_release(old);
        return PH_OK;
    }
    /* Until the first frame the inputs' sizes are unknown, so only the network can be judged. */
    const ph_status status = graph->running ? build_plan(graph, network) : PH_OK;
    if (status == PH_OK) {
        graph->is_stale = !graph->running;
        graph->failure.status = PH_OK;
    }
    graph->network = status == PH_OK ? network : old;
    network_release(status == PH_OK ? old : network);
    return status;
}

/* Lets a finished build take over, unless ph_graph_shape() has spoken for the next frame. */
static void settle(ph_graph *graph)
{
    struct executor *executor = NULL;
    if (!graph->building || graph->is_stranded || graph->is_settled)
        return;
    const ph_status status = builder_collect(graph->builder, &executor);
    if (status == PH_BUSY)
        return;
    if (executor)
        adopt(graph, executor, graph->building);
    else if (status < 0)
        error_save(&graph->failure);
    keep_network(&graph->building, NULL);
}

/* An output in an input's memory has to wait until that input has been read. */
static void notice_aliasing(ph_graph *graph)
{
    for (struct tap *tap = graph->taps; tap; tap = tap->next) {
        bool is_aliased = false;
        for (const struct port *port = graph->ports; port; port = port->next)
            is_aliased |= port->foreign && port->foreign == tap->placement.memory;
        if (is_aliased != tap->target.is_aliased)
            graph_strand(graph);
        tap->target.is_aliased = is_aliased;
    }
}

ph_status graph_prepare(ph_graph *graph)
{
    notice_aliasing(graph);
    settle(graph);
    if (graph->is_stale) {
        graph->is_stale = false;
        build_plan(graph, graph->network);
        error_save(&graph->failure);
        /* A broken edit must not stop the show when a camera then changes its size. */
        if ((graph->flags & PH_GRAPH_LIVE) && graph->is_stranded && graph->proven &&
            graph->proven != graph->network)
            build_plan(graph, graph->proven);
        error_clear();
        /* What failed for want of memory or a device may work next time. */
        graph->is_stale = graph->failure.status <= PH_ERROR_DEVICE && !graph_can_carry_on(graph);
    }
    TRY(error_restore(&graph->failure));
    return graph->building ? PH_BUSY : PH_OK;
}

ph_status ph_graph_prepare(ph_graph *graph)
{
    ENTER(graph);
    graph->is_settled = false;
    return graph_prepare(graph);
}

static bool shape_in(const struct plan *plan, const char *pin, ph_shape *shape)
{
    const struct terminal *terminal = network_lookup(plan->network, pin, true);
    if (!terminal)
        return false;
    *shape = plan->shapes[terminal->index];
    /* The registry's copy of the name outlives this plan. */
    const ph_record *record = registry_record(plan->network->registry, shape->record);
    shape->record = record ? record->name : NULL;
    return true;
}

ph_status ph_graph_shape(ph_graph *graph, const char *pin, ph_shape *shape)
{
    ENTER(graph && pin && shape);
    /* Only trying tells whether the next frame will have the new network or the proven one. */
    if ((graph->flags & PH_GRAPH_LIVE) && graph->is_stranded && graph->running &&
        graph->proven != graph->network)
        graph_prepare(graph);
    error_clear();
    settle(graph);
    graph->is_settled = true;
    const bool is_current = graph->running && !graph->is_stale && graph->failure.status == PH_OK;
    if ((is_current || graph_can_carry_on(graph)) && shape_in(graph->running->plan, pin, shape))
        return PH_OK;

    struct plan *plan = NULL;
    if (!network_find(graph->network, pin, true, graph->network->path))
        return PH_ERROR_INVALID;
    TRY(make_plan(graph, graph->network, true, &plan));
    shape_in(plan, pin, shape);
    plan_destroy(plan);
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
    TRY(make_plan(graph, graph->network, false, &plan));
    arena_free(&graph->text);
    const ph_status status =
        error_try(&graph->text, describe, &(struct description){graph, plan, style, text});
    plan_destroy(plan);
    return status;
}

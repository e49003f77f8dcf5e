/* A graph's life, and its frames. */
#include "runtime/graph.h"

#include "base/os.h"
#include "base/text.h"
#include "model/document.h"

#include <inttypes.h>
#include <stdlib.h>

static cJSON *parse_text(struct network *network, void *text)
{
    return text ? json_parse(&network->arena, text, network->path)
                : document_empty(&network->arena);
}

static cJSON *read_file(struct network *network, void *unused)
{
    (void)unused;
    return json_read(&network->arena, network->path, &network->files);
}

static cJSON *wrap_node(struct network *network, void *unused)
{
    (void)unused;
    const struct node_type *type = registry_find(network->registry, network->path);
    if (!type)
        INVALID("\"%s\" is neither a graph file nor a node type%s", network->path,
                registry_hint(network->registry, &network->arena, network->path));
    else if (type->problem)
        INVALID("%s cannot be used: %s", network->path, type->problem);
    else
        return document_of_node(&network->arena, type);
    return NULL;
}

/* By its absolute path, since the application may have changed its folder. */
static cJSON *read_file_again(struct network *network, void *unused)
{
    (void)unused;
    return json_read(&network->arena, network->location, &network->files);
}

/* So that a later release can give the other bits a meaning. */
static ph_status check_flags(uint64_t flags, uint64_t known)
{
    if (flags & ~known)
        return INVALID("Pinhole %s has no flag 0x%" PRIx64, ph_version(), flags & ~known);
    return PH_OK;
}

static ph_status fill_graph(ph_graph *graph, const ph_graph_desc *desc)
{
    TRY(check_flags(desc->flags,
                    PH_GRAPH_LIVE | PH_GRAPH_NO_FUSE | PH_GRAPH_POISON | PH_GRAPH_NO_REUSE));
    graph->flags = desc->flags;
    graph->on_pass = desc->on_pass;
    graph->user = desc->user;
    graph->is_stale = true;
    if (desc->stand_in && !(graph->stand_in = strdup(desc->stand_in)))
        return error_out_of_memory();

    const char *path = desc->path ? desc->path : "graph";
    graph->origin = desc->json || !desc->path                  ? FROM_TEXT
                    : is_identifier(path) && !os_is_file(path) ? FROM_NODE
                                                               : FROM_FILE;
    document_maker *const makers[] = {parse_text, read_file, wrap_node};
    struct registry *registry = context_registry(graph->context);
    const ph_status status =
        network_create(&(struct network_recipe){registry, path, .make = makers[graph->origin],
                                                .argument = (void *)desc->json},
                       &graph->network);
    registry_release(registry);
    return status;
}

ph_status ph_graph_create(ph_context *context, const ph_graph_desc *desc, ph_graph **result)
{
    ENTER(context && result);
    ph_graph *graph = calloc(1, sizeof(*graph));
    *result = NULL;
    if (!graph)
        return error_out_of_memory();
    graph->context = context_retain(context);
    const ph_status status = fill_graph(graph, desc ? desc : &(ph_graph_desc){0});
    if (status == PH_OK)
        *result = graph;
    else
        ph_graph_destroy(graph);
    return status;
}

/* A value that no longer suits its pin gives way to the file's. */
static void carry_values(const struct network *from, const struct network *to)
{
    EACH (old, from->terminals) {
        struct terminal *now = old->was_set ? map_get(&to->inputs_by_name, old->name) : NULL;
        if (!now || now->pin->type != old->pin->type)
            continue;
        struct value value = old->value;
        if (old->pin->type == PH_TYPE_ENUM)
            value.numbers[0] = index_of(old->pin->options.items[(int)value.numbers[0]],
                                        now->pin->options.items, now->pin->options.count);
        terminal_set(now, &value);
    }
    error_clear();
}

ph_status ph_graph_reload(ph_graph *graph, uint64_t flags)
{
    ENTER(graph);
    TRY(check_flags(flags, PH_RELOAD_KEEP_EDITS));
    const ph_context *context = graph->context;
    document_maker *const makers[] = {document_copy, read_file_again, wrap_node};
    struct network *network = NULL;
    struct network_recipe recipe = {
        .base = graph->network,
        .make = makers[flags & PH_RELOAD_KEEP_EDITS ? FROM_TEXT : graph->origin],
        .argument = graph->network,
        .rejected = &graph->rejected,
    };
    TRY(registry_create(&context->node_folders, context->library_folder, &recipe.registry));
    network_release(graph->rejected);
    graph->rejected = NULL;
    const ph_status status = network_create(&recipe, &network);
    registry_release(recipe.registry);
    TRY(status);
    carry_values(graph->network, network);
    return graph_replace_network(graph, network, true);
}

static bool notice_changes(const struct network *network)
{
    bool changed = false;
    EACH (file, network->files) {
        const uint64_t stamp = os_file_stamp(file->path);
        changed |= stamp != file->stamp;
        file->stamp = stamp;
    }
    return changed;
}

int32_t ph_graph_files_changed(ph_graph *graph)
{
    const bool was_repaired = graph && graph->rejected && notice_changes(graph->rejected);
    return (graph && notice_changes(graph->network)) || was_repaired;
}

ph_status graph_open_device(ph_graph *graph)
{
    if (graph->device)
        return PH_OK;
    TRY(context_device(graph->context, &graph->device));
    pthread_mutex_lock(&graph->context->lock);
    graph->launch = graph->context->launch;
    pthread_mutex_unlock(&graph->context->lock);
    return PH_OK;
}

void graph_strand(ph_graph *graph)
{
    graph->is_stale = graph->is_stranded = true;
}

/* A frame that failed is over too. */
static ph_status retire_oldest(ph_graph *graph, bool wait)
{
    struct frame *frame = &graph->frames[graph->finished % RING];
    const ph_status status = event_status(graph->device, frame->done, wait);
    if (status == PH_BUSY)
        return status;
    if (graph->context->profile)
        executor_report_times(frame->executor, graph->finished,
                              status == PH_OK ? graph->on_pass : NULL, graph->user);
    release_event(&frame->done);
    graph_release_executor(graph, frame->executor);
    graph->finished++;
    return status;
}

static int64_t frames_in_flight(const ph_graph *graph)
{
    return (int64_t)(graph->stats.frames - graph->finished);
}

ph_status ph_graph_wait(ph_graph *graph, int32_t in_flight)
{
    ENTER(graph);
    while (frames_in_flight(graph) > 0 && frames_in_flight(graph) > in_flight)
        TRY(retire_oldest(graph, true));
    return PH_OK;
}

static void end_bangs(ph_graph *graph)
{
    EACH (bang, graph->network->bangs) {
        if (bang->value.numbers[0] != 0) {
            bang->value.numbers[0] = 0;
            graph->is_stale |= bang->replans;
            graph_send_value(graph, bang);
        }
    }
}

static ph_status queue_frame(ph_graph *graph)
{
    struct frame *frame = &graph->frames[graph->stats.frames % RING];
    cl_command_queue queue = graph->device->queue;
    stream_set fresh = 0;
    TRY(taps_deliver(graph));
    TRY(ports_deliver(graph, &fresh));
    TRY(executor_run(graph->running, graph->stats.frames, fresh, &graph->stats));
    /* In a queue that runs in order this is a marker, and NVIDIA's driver takes less time over it.
     */
    TRY_CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, &frame->done), "ending a frame");
    clFlush(queue);

    frame->executor = graph->running;
    graph->running->references += 2;
    graph_release_executor(graph, graph->latest);
    graph->latest = graph->running;
    graph->stats.frames++;
    end_bangs(graph);
    return PH_OK;
}

ph_status ph_graph_submit(ph_graph *graph, uint64_t *frame)
{
    ENTER(graph);
    /* Asking about a frame costs a microsecond, so it is done only for room or for its times. */
    const int unasked = graph->context->profile ? 0 : PH_FRAMES_IN_FLIGHT - 1;
    ph_status status = PH_OK;
    while (status == PH_OK && frames_in_flight(graph) > unasked)
        status = retire_oldest(graph, false);
    if (status < 0 || frames_in_flight(graph) == PH_FRAMES_IN_FLIGHT)
        return status;

    status = graph_prepare(graph);
    graph->is_settled = false;
    if (status < 0 && !graph_can_carry_on(graph))
        return status;
    error_clear();
    status = queue_frame(graph);
    /* No frame stands for what was queued, so nothing else would wait for it. */
    if (status != PH_OK)
        clFinish(graph->device->queue);
    else if (frame)
        *frame = graph->stats.frames - 1;
    return status;
}

void ph_graph_get_stats(const ph_graph *graph, ph_graph_stats *stats)
{
    if (graph && stats)
        *stats = graph->stats;
}

void ph_graph_destroy(ph_graph *graph)
{
    if (!graph)
        return;
    if (graph->device)
        clFinish(graph->device->queue);
    graph->on_pass = NULL;
    while (frames_in_flight(graph) > 0)
        retire_oldest(graph, true);
    graph_release_executor(graph, graph->running);
    graph_release_executor(graph, graph->latest);
    builder_destroy(graph->builder);
    copier_destroy(graph->copier);
    ports_destroy(graph, true);
    taps_destroy(graph, true);
    network_release(graph->network);
    network_release(graph->building);
    network_release(graph->proven);
    network_release(graph->rejected);
    arena_free(&graph->text);
    free(graph->stand_in);
    ph_context_destroy(graph->context);
    free(graph);
}

/* Results on their way out: into the application's device memory, or back to the host. */
#include "runtime/graph.h"

#include "base/text.h"

#include <stdlib.h>

struct tap *tap_find(const ph_graph *graph, const char *name)
{
    struct tap *tap = graph->taps;
    while (tap && !same(tap->name, name))
        tap = tap->next;
    return tap;
}

/* The pin's tap, which is made if need be. NULL and an error on failure. */
static struct tap *open_tap(ph_graph *graph, const char *name)
{
    struct tap *tap = tap_find(graph, name);
    if (tap || !network_find(graph->network, name, true, graph->network->path))
        return tap;
    tap = calloc(1, sizeof(*tap) + strlen(name) + 1);
    if (!tap) {
        error_out_of_memory();
        return NULL;
    }
    memcpy(tap->name, name, strlen(name) + 1);
    tap->next = graph->taps;
    return graph->taps = tap;
}

ph_status ph_graph_watch(ph_graph *graph, const char *pin, int32_t watch)
{
    ENTER(graph && pin);
    struct tap *tap = open_tap(graph, pin);
    if (!tap)
        return error_status();
    const struct outlet *outlet = graph->running ? plan_outlet(graph->running->plan, pin) : NULL;
    if (tap->is_watched != (watch != 0) &&
        (!watch || !outlet || !outlet->readable || graph->building))
        graph_outdate(graph);
    tap->is_watched = watch;
    return PH_OK;
}

/* `image` has only its memory for a list, and is NULL to unbind. */
static ph_status bind(ph_graph *graph, const char *pin, ph_type type, const ph_device_image *image)
{
    struct layout layout = {0};
    struct placement placement = {0};
    struct tap *tap = open_tap(graph, pin);
    if (!tap)
        return error_status();
    if (image) {
        const struct terminal *output = network_lookup(graph->network, pin, true);
        const char *where = output ? output->where : pin;
        if (output && output->pin->type != type)
            return INVALID("%s is %s, not %s", where, type_phrase(output->pin->type),
                           type_phrase(type));
        TRY(graph_open_device(graph));
        TRY(foreign_describe(graph->device, image, true, where, &layout, &placement));
        TRY_CL(clRetainMemObject(image->memory), where);
        layout = type == PH_TYPE_LIST ? (struct layout){.format = BOUND_LIST} : layout;
    }
    if (!layout_equal(&layout, &tap->target)) {
        graph_strand(graph);
        tap->target = layout;
    }
    release_memory(&tap->placement.memory);
    tap->placement = placement;
    tap->is_rebound = true;
    return PH_OK;
}

ph_status ph_graph_bind(ph_graph *graph, const char *pin, const ph_device_image *image)
{
    ENTER(graph && pin);
    return bind(graph, pin, PH_TYPE_IMAGE, image);
}

ph_status ph_graph_bind_list(ph_graph *graph, const char *pin, ph_cl_mem buffer)
{
    ENTER(graph && pin);
    const ph_device_image header = {buffer, PH_FORMAT_R8, .width = PH_LIST_RECORDS, .height = 1};
    return bind(graph, pin, PH_TYPE_LIST, buffer ? &header : NULL);
}

static ph_status place_list(const ph_graph *graph, const struct outlet *outlet,
                            struct placement *at)
{
    const ph_shape *shape = &outlet->shape;
    size_t bytes = 0;
    TRY_CL(clGetMemObjectInfo(at->memory, CL_MEM_SIZE, sizeof(bytes), &bytes, NULL), outlet->name);
    if ((int64_t)bytes < shape_planes(shape).bytes)
        return INVALID("%s: output \"%s\" needs %lld bytes, but is bound to %zu",
                       graph->network->path, outlet->name, (long long)shape_planes(shape).bytes,
                       bytes);
    *at = (struct placement){at->memory,
                             {shape->width, shape->height, shape->width, PH_LIST_RECORDS}};
    return PH_OK;
}

ph_status taps_deliver(ph_graph *graph)
{
    EACH (outlet, graph->running->plan->outlets) {
        struct tap *tap = outlet->target ? tap_find(graph, outlet->name) : NULL;
        if (!tap)
            continue;
        struct placement *at = &tap->placement;
        if (outlet->shape.type == PH_TYPE_LIST)
            TRY(place_list(graph, outlet, at));
        if (at->layout.width != outlet->shape.width || at->layout.height != outlet->shape.height)
            return INVALID("%s: output \"%s\" is %dx%d, but is bound to %dx%d; ask "
                           "ph_graph_shape() and bind it again",
                           graph->network->path, tap->name, outlet->shape.width,
                           outlet->shape.height, at->layout.width, at->layout.height);
        TRY(executor_place(graph->running, outlet->target, at, tap->is_rebound));
        tap->is_rebound = false;
    }
    return PH_OK;
}

static ph_status start_reading(ph_graph *graph, const struct resource *resource,
                               struct reading *reading)
{
    const struct executor *executor = graph->latest;
    const bool in_block = is_value(resource);
    const size_t bytes =
        in_block ? value_bytes(resource->shape.type) : shape_planes(&resource->shape).bytes;
    cl_mem memory = in_block ? executor->block : executor_placement(executor, resource).memory;
    if (reading->host.bytes != bytes) {
        pinned_destroy(graph->device, &reading->host);
        TRY(pinned_create(graph->device, bytes, &reading->host));
    }
    TRY_CL(clEnqueueReadBuffer(graph->device->queue, memory, CL_FALSE,
                               in_block ? resource->slot : 0, bytes, reading->host.data, 0, NULL,
                               &reading->done),
           resource->name);
    clFlush(graph->device->queue);
    registry_release(reading->registry);
    reading->registry = registry_retain(executor->plan->network->registry);
    reading->frame = graph->stats.frames - 1;
    reading->shape = resource->shape;
    reading->record = resource->record;
    reading->shape.record = resource->record ? resource->record->name : NULL;
    return PH_OK;
}

static ph_status request(ph_graph *graph, struct tap *tap)
{
    const char *path = graph->network->path;
    if (!graph->latest)
        return INVALID("%s: there is nothing to read yet; submit a frame first", path);
    const struct outlet *outlet = plan_outlet(graph->latest->plan, tap->name);
    const bool is_coming = (graph->flags & PH_GRAPH_LIVE) && graph->failure.status == PH_OK &&
                           (graph->is_stale || graph->building || graph->running != graph->latest);
    if ((!outlet || !outlet->readable) && is_coming)
        return PH_BUSY;
    if (!outlet || !outlet->readable)
        return INVALID("%s: the last frame did not keep \"%s\"; watch it before submitting", path,
                       tap->name);
    if (tap->requested - tap->delivered == PH_FRAMES_IN_FLIGHT)
        return PH_BUSY;
    TRY(start_reading(graph, outlet->readable, &tap->readings[tap->requested % RING]));
    tap->requested++;
    graph->stats.downloads++;
    return PH_OK;
}

ph_status ph_graph_request(ph_graph *graph, const char *pin)
{
    ENTER(graph && pin);
    struct tap *tap = open_tap(graph, pin);
    return tap ? request(graph, tap) : error_status();
}

static ph_result result_of(const struct reading *reading)
{
    ph_result result = {reading->frame, reading->shape, .record = reading->record};
    if (!type_is_data(reading->shape.type)) {
        value_unpack(reading->shape.type, reading->host.data, result.value);
        return result;
    }
    const struct plane plane = shape_planes(&reading->shape).at[0];
    result.data = reading->host.data + plane.offset;
    result.stride = plane.stride;
    if (shape_has_header(&reading->shape)) {
        const int32_t *header = (const int32_t *)reading->host.data;
        if (header[0] < result.shape.height)
            result.shape.height = header[0] > 0 ? header[0] : 0;
        result.found = reading->record ? header[1] : 0;
    }
    if (result.found < result.shape.height)
        result.found = result.shape.height;
    return result;
}

ph_status ph_graph_read(ph_graph *graph, const char *pin, int32_t wait, ph_result *result)
{
    ENTER(graph && pin && result);
    struct tap *tap = open_tap(graph, pin);
    if (!tap)
        return error_status();
    if (tap->requested == tap->delivered)
        TRY(request(graph, tap));
    struct reading *reading = &tap->readings[tap->delivered % RING];
    const ph_status status = event_status(graph->device, reading->done, wait);
    if (status == PH_BUSY)
        return status;
    release_event(&reading->done);
    tap->delivered++;
    if (status == PH_OK)
        *result = result_of(reading);
    return status;
}

static void destroy_tap(const ph_graph *graph, struct tap *tap)
{
    for (int i = 0; i < RING; i++) {
        release_event(&tap->readings[i].done);
        pinned_destroy(graph->device, &tap->readings[i].host);
        registry_release(tap->readings[i].registry);
    }
    release_memory(&tap->placement.memory);
    free(tap);
}

void taps_destroy(ph_graph *graph, bool all)
{
    for (struct tap **link = &graph->taps, *tap; (tap = *link);) {
        if (!all &&
            (tap->requested > tap->delivered || network_lookup(graph->network, tap->name, true))) {
            link = &tap->next;
        } else {
            *link = tap->next;
            destroy_tap(graph, tap);
        }
    }
}

#include "runtime/reading.h"

#include "runtime/executor_memory.h"

struct list_header {
    int32_t count, found;
};

static size_t result_bytes(const struct resource *resource)
{
    return is_value(resource) ? (size_t)value_bytes(resource->shape.type)
                              : (size_t)shape_planes(&resource->shape).bytes;
}

/* A list that is its own bottleneck has its header in the result, and needs no second copy. */
static struct list_header *header_of(const struct reading *reading, int bottleneck)
{
    const struct outlet *outlet = reading->outlet;
    if (outlet->bottlenecks.items[bottleneck]->list == outlet->readable)
        return (struct list_header *)reading->host.data;
    return (struct list_header *)(reading->host.data + reading->host.bytes) - 1 - bottleneck;
}

static ph_status queue_copies(struct reading *reading, const struct executor *executor)
{
    cl_command_queue queue = executor->device->queue;
    const struct outlet *outlet = reading->outlet;
    const struct resource *resource = outlet->readable;
    for (int i = 0; i < outlet->bottlenecks.count; i++) {
        const struct resource *list = outlet->bottlenecks.items[i]->list;
        if (list != resource && list->writer->kind == PASS_CPU)
            memcpy(header_of(reading, i), executor_host_copy(executor, list),
                   sizeof(struct list_header));
        else if (list != resource)
            TRY_CL(clEnqueueReadBuffer(queue, executor_placement(executor, list).memory, CL_FALSE,
                                       0, sizeof(struct list_header), header_of(reading, i), 0,
                                       NULL, NULL),
                   list->name);
    }
    const bool in_block = is_value(resource);
    cl_mem memory =
        in_block ? executor_block(executor) : executor_placement(executor, resource).memory;
    TRY_CL(clEnqueueReadBuffer(queue, memory, CL_FALSE, in_block ? resource->slot : 0,
                               result_bytes(resource), reading->host.data, 0, NULL, &reading->done),
           resource->name);
    clFlush(queue);
    return PH_OK;
}

ph_status reading_start(struct reading *reading, const struct executor *executor,
                        const struct outlet *outlet, uint64_t frame)
{
    const struct resource *resource = outlet->readable;
    const size_t header = sizeof(struct list_header);
    const size_t bytes = (result_bytes(resource) + header - 1) / header * header +
                         outlet->bottlenecks.count * header;
    if (reading->host.bytes != bytes) {
        pinned_destroy(executor->device, &reading->host);
        TRY(pinned_create(executor->device, bytes, &reading->host));
    }
    plan_retain(executor->plan);
    plan_release(reading->plan);
    *reading = (struct reading){reading->host,  NULL,   frame,
                                executor->plan, outlet, executor->submitted[outlet->index]};
    if (resource->storage == STORAGE_SETTING)
        return PH_OK;
    const ph_status status = queue_copies(reading, executor);
    /* No event stands for what was queued, and its memory may be freed next. */
    if (status != PH_OK)
        clFinish(executor->device->queue);
    return status;
}

int32_t reading_found(const struct reading *reading, int bottleneck)
{
    return header_of(reading, bottleneck)->found;
}

static ph_result result_of(const struct reading *reading)
{
    const struct resource *resource = reading->outlet->readable;
    const struct extent extent = reading->plan->extents[reading->outlet->terminal->index];
    ph_result result = {reading->frame, resource->shape, .record = resource->record,
                        .image_width = extent.width, .image_height = extent.height};
    result.shape.record = resource->record ? resource->record->name : NULL;
    if (is_value(resource)) {
        memcpy(result.value, reading->setting.numbers, sizeof(result.value));
        if (resource->storage != STORAGE_SETTING)
            value_unpack(resource->shape.type, reading->host.data, result.value);
        return result;
    }
    const struct plane plane = shape_planes(&resource->shape).at[0];
    result.data = reading->host.data + plane.offset;
    result.stride = plane.stride;
    if (shape_has_header(&resource->shape)) {
        const struct list_header *header = (const struct list_header *)reading->host.data;
        if (header->count < result.shape.height)
            result.shape.height = header->count > 0 ? header->count : 0;
        result.found = resource->record ? header->found : 0;
    }
    if (result.found < result.shape.height)
        result.found = result.shape.height;
    return result;
}

ph_status reading_finish(struct reading *reading, const struct device *device, bool waits,
                         ph_result *result)
{
    const ph_status status = reading->done ? event_status(device, reading->done, waits) : PH_OK;
    if (status != PH_BUSY)
        release_event(&reading->done);
    if (status == PH_OK)
        *result = result_of(reading);
    return status;
}

void reading_release(struct reading *reading, const struct device *device)
{
    release_event(&reading->done);
    pinned_destroy(device, &reading->host);
    plan_release(reading->plan);
}

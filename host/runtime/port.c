/* Frames on their way in. A port has a ring of pinned frames and of device buffers. With one more
 * of each than can be in flight, the next is always free, and nothing here waits. */
#include "runtime/graph.h"

#include "base/text.h"

#include <stdlib.h>

enum { SMALLEST_LIST = 256 };

/* What a call to feed an input works on. */
struct inlet {
    const struct terminal *input;
    struct port *port;
    ph_shape shape; /* that the port needs for the frame */
};

struct port *port_find(const ph_graph *graph, const char *name)
{
    struct port *port = graph->ports;
    while (port && !same(port->name, name))
        port = port->next;
    return port;
}

/* NULL unless the running plan uses the port. */
static const struct resource *port_resource(const ph_graph *graph, const struct port *port)
{
    const struct plan *plan = graph->running ? graph->running->plan : NULL;
    const struct terminal *input = plan ? network_lookup(plan->network, port->name, false) : NULL;
    return input && input->port >= 0 ? plan->ports[input->port] : NULL;
}

static void set_port(ph_graph *graph, struct port *port, const struct port_request *now,
                     const struct placement *placement)
{
    if (!shape_equal(&port->now.shape, &now->shape) ||
        !layout_equal(&port->now.layout, &now->layout))
        (port_resource(graph, port) ? graph_strand : graph_outdate)(graph);
    release_memory(&port->foreign);
    port->now = *now;
    port->placement = *placement;
    port->is_fresh = true;
    port->upload_bytes = 0;
}

static void free_ring(const ph_graph *graph, struct port *port)
{
    if (graph->device)
        clFinish(graph->device->upload);
    for (int i = 0; i < RING; i++) {
        pinned_destroy(graph->device, &port->ring[i].host);
        release_memory(&port->ring[i].device);
    }
    port->ring_shape = (ph_shape){0};
}

static ph_status fit_ring(ph_graph *graph, struct port *port, const ph_shape *shape)
{
    if (port->ring[port->turn].host.data && shape_equal(&port->ring_shape, shape))
        return PH_OK;
    TRY(graph_open_device(graph));
    /* The port keeps its frame until it has the next, unless that is only in the old ring. */
    if (port->upload_bytes)
        set_port(graph, port, &port->now, &(struct placement){0});
    if (!port->foreign && port->placement.memory) {
        TRY_CL(clRetainMemObject(port->placement.memory), port->name);
        port->foreign = port->placement.memory;
    }
    free_ring(graph, port);
    const size_t bytes = shape_planes(shape).bytes;
    for (int i = 0; i < RING; i++) {
        TRY(pinned_create(graph->device, bytes, &port->ring[i].host));
        TRY(device_allocate(graph->device, bytes, &port->ring[i].device));
    }
    TRY_CL(clFinish(graph->device->setup), "allocating device memory");
    port->ring_shape = *shape;
    return PH_OK;
}

/* A list gets room to grow, so that a changing count is no change of shape. */
static ph_status shape_for(const ph_graph *graph, const struct terminal *input,
                           const struct port *port, const ph_frame *frame, ph_shape *shape)
{
    *shape = (ph_shape){input->pin->type, frame->format, frame->width, frame->height, NULL};
    if (shape->type == PH_TYPE_LIST && frame->height >= 0) {
        shape->format = PH_FORMAT_NONE;
        shape->width = registry_record(graph->network->registry, input->pin->record)->size;
        shape->height =
            port->now.shape.type == PH_TYPE_LIST ? port->now.shape.height : SMALLEST_LIST;
        while (shape->height < frame->height)
            shape->height = shape->height < INT32_MAX / 2 ? shape->height * 2 : INT32_MAX;
    }
    const char *problem = shape_problem(shape);
    if (problem)
        return INVALID("%s is %s, and cannot take %dx%d %s: %s", input->where,
                       type_phrase(shape->type), frame->width, frame->height,
                       format_name(frame->format) ? format_name(frame->format) : "of no format",
                       problem);
    if (frame->color_space < PH_BT601 || frame->color_space > PH_BT709_FULL_RANGE)
        return INVALID("%s: there is no colour space number %d", input->where, frame->color_space);
    return PH_OK;
}

static struct port *add_port(ph_graph *graph, const char *name)
{
    struct port *port = calloc(1, sizeof(*port) + strlen(name) + 1);
    if (port) {
        memcpy(port->name, name, strlen(name) + 1);
        port->next = graph->ports;
        graph->ports = port;
    }
    return port;
}

/* Makes the port if need be. With no `frame`, there is no shape. */
static ph_status open_inlet(ph_graph *graph, const char *name, const ph_frame *frame,
                            struct inlet *inlet)
{
    const struct terminal *input = network_find(graph->network, name, false, graph->network->path);
    if (!input)
        return PH_ERROR_INVALID;
    if (!type_is_data(input->pin->type))
        return INVALID("%s is a value; set it", input->where);
    if (input->port < 0)
        return INVALID("%s cannot be fed; link it to an input of the graph, and feed that",
                       input->where);
    *inlet = (struct inlet){input, .port = port_find(graph, name)};
    if (!inlet->port && !(inlet->port = add_port(graph, name)))
        return error_out_of_memory();
    return frame ? shape_for(graph, input, inlet->port, frame, &inlet->shape) : PH_OK;
}

static struct port_request request_for(const ph_shape *shape, ph_color_space color_space)
{
    return (struct port_request){
        *shape,
        {shape->format, format_is_yuv(shape->format) ? color_space : 0, .is_texture = false}};
}

ph_status ph_graph_expect(ph_graph *graph, const char *pin, const ph_shape *expected)
{
    ENTER(graph && pin && expected);
    struct inlet inlet;
    const ph_frame frame = {expected->format, expected->width, .height = expected->height};
    TRY(open_inlet(graph, pin, &frame, &inlet));
    const struct port_request now = request_for(&inlet.shape, PH_BT601);
    set_port(graph, inlet.port, &now, &(struct placement){0});
    return PH_OK;
}

ph_status ph_graph_lend(ph_graph *graph, const char *pin, ph_frame *frame)
{
    ENTER(graph && pin && frame);
    struct inlet inlet;
    TRY(open_inlet(graph, pin, frame, &inlet));
    TRY(inlet.port->upload_bytes ? PH_BUSY : fit_ring(graph, inlet.port, &inlet.shape));
    const struct planes planes = shape_planes(&inlet.shape);
    for (int i = 0; i < COUNT_OF(frame->planes); i++) {
        frame->planes[i] = i < planes.count
                               ? inlet.port->ring[inlet.port->turn].host.data + planes.at[i].offset
                               : NULL;
        frame->strides[i] = planes.at[i].stride;
    }
    return PH_OK;
}

/* Fills in the planes and strides that the caller left at their defaults. */
static ph_status complete_frame(ph_frame *frame, const ph_shape *shape, const char *where)
{
    const ph_format format = shape->type == PH_TYPE_LIST ? PH_FORMAT_U8 : shape->format;
    const struct planes usual =
        format_planes(format, shape->width, frame->height, frame->strides[0]);
    if (!frame->planes[0] && frame->height > 0)
        return INVALID("%s: the frame has no data", where);
    for (int i = 0; i < usual.count; i++) {
        if (i > 0 && !frame->planes[i] && frame->strides[i - 1] < 0)
            return INVALID("%s: with a negative stride, give each plane's address", where);
        if (i > 0 && !frame->planes[i])
            frame->planes[i] =
                (uint8_t *)frame->planes[i - 1] + frame->strides[i - 1] * usual.at[i - 1].rows;
        if (!frame->strides[i])
            frame->strides[i] = usual.at[i].stride;
        if (llabs(frame->strides[i]) < usual.at[i].row_bytes)
            return INVALID("%s: a stride of %lld bytes is shorter than a row of %lld", where,
                           (long long)frame->strides[i], (long long)usual.at[i].row_bytes);
    }
    return PH_OK;
}

ph_status ph_graph_feed(ph_graph *graph, const char *pin, const ph_frame *given)
{
    ENTER(graph && pin && given);
    struct inlet inlet;
    ph_frame frame = *given;
    TRY(open_inlet(graph, pin, &frame, &inlet));
    TRY(complete_frame(&frame, &inlet.shape, inlet.input->where));
    TRY(fit_ring(graph, inlet.port, &inlet.shape));

    ph_shape filled = inlet.shape;
    filled.height = frame.height;
    const struct planes planes = shape_planes(&filled);
    uint8_t *data = inlet.port->ring[inlet.port->turn].host.data;
    for (int i = 0; i < planes.count; i++) {
        const struct plane *plane = &planes.at[i];
        if (frame.planes[i] != data + plane->offset)
            copy_rows(&graph->copier,
                      &(struct rows){data + plane->offset, frame.planes[i], plane->stride,
                                     frame.strides[i], plane->row_bytes, plane->rows});
    }
    if (shape_has_header(&inlet.shape))
        memcpy(data, (int32_t[]){frame.height, frame.height}, 2 * sizeof(int32_t));

    const struct port_request now = request_for(&inlet.shape, frame.color_space);
    set_port(graph, inlet.port, &now,
             &(struct placement){inlet.port->ring[inlet.port->turn].device,
                                 {inlet.shape.width, inlet.shape.height, (int)planes.at[0].stride,
                                  (int)planes.at[0].offset}});
    inlet.port->upload_bytes = planes.bytes;
    return PH_OK;
}

ph_status ph_graph_feed_device(ph_graph *graph, const char *pin, const ph_device_image *image)
{
    ENTER(graph && pin && image);
    struct inlet inlet;
    struct port_request now;
    struct placement placement;
    TRY(open_inlet(graph, pin, NULL, &inlet));
    TRY(graph_open_device(graph));
    if (inlet.input->pin->type != PH_TYPE_IMAGE)
        return INVALID("%s is not an image, so feed it from host memory", inlet.input->where);
    TRY(foreign_describe(graph->device, image, false, inlet.input->where, &now.layout, &placement));
    TRY_CL(clRetainMemObject(image->memory), inlet.input->where);
    now.shape = ph_image(now.layout.format, placement.layout.width, placement.layout.height);
    set_port(graph, inlet.port, &now, &placement);
    inlet.port->foreign = image->memory;
    return PH_OK;
}

static ph_status upload(ph_graph *graph, struct port *port)
{
    const struct device *device = graph->device;
    cl_event done = NULL;
    TRY_CL(clEnqueueWriteBuffer(device->upload, port->placement.memory, CL_FALSE, 0,
                                port->upload_bytes, port->ring[port->turn].host.data, 0, NULL,
                                &done),
           port->name);
    clFlush(device->upload);
    const cl_int result = clEnqueueBarrierWithWaitList(device->queue, 1, &done, NULL);
    release_event(&done);
    TRY_CL(result, port->name);
    port->turn = (port->turn + 1) % RING;
    port->upload_bytes = 0;
    graph->stats.uploads++;
    return PH_OK;
}

ph_status ports_deliver(ph_graph *graph, stream_set *fresh)
{
    const struct plan *plan = graph->running->plan;
    EACH (input, plan->network->ports) {
        const struct port *port = port_find(graph, input->name);
        if (plan->ports[input->port] && (!port || !port->placement.memory))
            return INVALID("%s is waiting for a frame; feed it", input->where);
    }
    for (struct port *port = graph->ports; port; port = port->next) {
        const struct resource *resource = port_resource(graph, port);
        if (port->upload_bytes)
            TRY(upload(graph, port));
        if (!resource)
            continue;
        TRY(executor_place(graph->running, resource, &port->placement, port->is_fresh));
        *fresh |= port->is_fresh ? resource->streams : 0;
        port->is_fresh = false;
    }
    return PH_OK;
}

void ports_destroy(ph_graph *graph, bool all)
{
    for (struct port **link = &graph->ports, *port; (port = *link);) {
        const struct terminal *input =
            all ? NULL : network_lookup(graph->network, port->name, false);
        if (input && input->port >= 0) {
            link = &port->next;
            continue;
        }
        *link = port->next;
        free_ring(graph, port);
        release_memory(&port->foreign);
        free(port);
    }
}

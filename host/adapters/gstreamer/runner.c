#include "runner.h"

#include "formats.h"

gboolean succeeded(ph_status status, GError **error)
{
    if (status == PH_ERROR_INVALID || status == PH_ERROR_BUILD)
        g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, ph_error());
    else if (status < 0)
        g_set_error_literal(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, ph_error());
    return status >= 0;
}

static gboolean opencl_succeeded(cl_int result, const char *doing, GError **error)
{
    if (result != CL_SUCCESS)
        g_set_error(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, "%s: OpenCL error %d",
                    doing, result);
    return result == CL_SUCCESS;
}

/* The pin that is `wanted`, or else the first image, if there is one. */
static gboolean choose_image(const ph_graph *graph, ph_pin_set set, const char *wanted,
                             char **chosen, GError **error)
{
    ph_pin_info pin = {0};
    if (wanted && !succeeded(ph_graph_find_pin(graph, set, wanted, &pin), error))
        return FALSE;
    if (wanted && pin.type != PH_TYPE_IMAGE) {
        g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
                    "\"%s\" is of type %s, and video needs an image", wanted,
                    ph_type_name(pin.type));
        return FALSE;
    }
    for (int i = 0; pin.type != PH_TYPE_IMAGE && i < ph_graph_pin_count(graph, set); i++)
        ph_graph_pin(graph, set, i, &pin);
    *chosen = pin.type == PH_TYPE_IMAGE ? g_strdup(pin.name) : NULL;
    return TRUE;
}

static gboolean open_graph(struct runner *runner, const struct settings *settings, GError **error)
{
    if (!settings->graph) {
        g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
                            "there is no graph; set graph= to a graph file or a node type");
        return FALSE;
    }
    g_auto(GStrv) folders =
        g_strsplit(settings->nodes ? settings->nodes : "", G_SEARCHPATH_SEPARATOR_S, 0);
    const ph_context_desc context = {.device = settings->device,
                                     .node_folders = (const char *const *)folders,
                                     .node_folder_count = (int32_t)g_strv_length(folders)};
    const ph_graph_desc graph = {.path = settings->graph, .flags = PH_GRAPH_LIVE};
    return succeeded(ph_context_create(&context, &runner->context), error) &&
           succeeded(ph_graph_create(runner->context, &graph, &runner->graph), error) &&
           choose_image(runner->graph, PH_INPUTS, settings->input, &runner->input, error) &&
           choose_image(runner->graph, PH_OUTPUTS, settings->output, &runner->output, error);
}

struct runner *runner_open(const struct settings *settings, GError **error)
{
    struct runner *runner = g_new0(struct runner, 1);
    if (open_graph(runner, settings, error))
        return runner;
    runner_close(runner);
    return NULL;
}

void runner_close(struct runner *runner)
{
    if (!runner)
        return;
    ph_graph_destroy(runner->graph);
    g_clear_pointer(&runner->target.memory, clReleaseMemObject);
    ph_context_destroy(runner->context);
    g_free(runner->input);
    g_free(runner->output);
    g_free(runner);
}

static gboolean expect(struct runner *runner, const GstVideoInfo *in, GError **error)
{
    const ph_shape shape = {PH_TYPE_IMAGE, format_of_video(in), in->width, in->height, NULL};
    const ph_shape *old = &runner->expected;
    if (!runner->input ||
        (shape.format == old->format && shape.width == old->width && shape.height == old->height))
        return TRUE;
    if (!succeeded(ph_graph_expect(runner->graph, runner->input, &shape), error))
        return FALSE;
    runner->expected = shape;
    runner->has_run = FALSE;
    return TRUE;
}

gboolean runner_try(struct runner *runner, const GstVideoInfo *in, GError **error)
{
    return expect(runner, in, error) && succeeded(ph_graph_prepare(runner->graph), error);
}

gboolean runner_follow_pins(struct runner *runner, gboolean wait, GError **error)
{
    ph_status status = PH_OK;
    while (runner->has_run && (status = ph_graph_prepare(runner->graph)) == PH_BUSY && wait)
        g_usleep(G_USEC_PER_SEC / 1000);
    return succeeded(status, error);
}

gboolean runner_predict(struct runner *runner, const GstVideoInfo *in, ph_shape *shape,
                        GError **error)
{
    /* A plan that is on its way may have another size, and binding a new target adopts it. */
    runner_follow_pins(runner, TRUE, NULL);
    return expect(runner, in, error) &&
           succeeded(ph_graph_shape(runner->graph, runner->output, shape), error);
}

static gboolean fit_target(struct runner *runner, const GstVideoInfo *out, GError **error)
{
    ph_device_image *target = &runner->target;
    if (target->memory && target->format == format_of_video(out) && target->width == out->width &&
        target->height == out->height)
        return TRUE;
    ph_device_info device;
    if (!succeeded(ph_context_device(runner->context, &device), error))
        return FALSE;
    g_clear_pointer(&target->memory, clReleaseMemObject);
    *target = (ph_device_image){.format = format_of_video(out), .width = out->width, out->height};
    const size_t bytes = ph_format_bytes(target->format, target->width, target->height);
    cl_int result = CL_SUCCESS;
    runner->queue = device.cl_queue;
    target->memory = clCreateBuffer(device.cl_context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    return opencl_succeeded(result, "allocating the output", error) &&
           succeeded(ph_graph_bind(runner->graph, runner->output, target), error);
}

static gboolean download(const struct runner *runner, GstVideoFrame *out, GError **error)
{
    const size_t row = ph_format_bytes(format_of_video(&out->info), out->info.width, 1);
    const size_t origin[3] = {0};
    const size_t region[3] = {row, out->info.height, 1};
    const cl_int result = clEnqueueReadBufferRect(
        runner->queue, runner->target.memory, CL_TRUE, origin, origin, region, row, 0,
        GST_VIDEO_FRAME_PLANE_STRIDE(out, 0), 0, GST_VIDEO_FRAME_PLANE_DATA(out, 0), 0, NULL, NULL);
    return opencl_succeeded(result, "reading the output", error);
}

gboolean runner_run(struct runner *runner, const GstVideoFrame *in, GstVideoFrame *out,
                    GError **error)
{
    const ph_frame frame = frame_of_video(in);
    if (runner->input && !succeeded(ph_graph_feed(runner->graph, runner->input, &frame), error))
        return FALSE;
    runner->has_run = (!out || fit_target(runner, &out->info, error)) &&
                      succeeded(ph_graph_submit(runner->graph, NULL), error) &&
                      (!out || download(runner, out, error)) &&
                      succeeded(ph_graph_wait(runner->graph, 0), error);
    return runner->has_run;
}

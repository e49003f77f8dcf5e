#include "runner.h"

#include "failure.h"
#include "formats.h"

/* The pin that is `wanted`, or else the main image, if there is one. */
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
    *chosen = g_strdup(wanted ? pin.name : ph_graph_main_image(graph, set));
    return TRUE;
}

static void keep_diagnostic(void *runner, const ph_diagnostic *diagnostic)
{
    GstStructure *kept =
        gst_structure_new("pinhole", "message", G_TYPE_STRING, diagnostic->message, NULL);
    if (diagnostic->node)
        gst_structure_set(kept, "node", G_TYPE_STRING, diagnostic->node, NULL);
    if (diagnostic->pin)
        gst_structure_set(kept, "pin", G_TYPE_STRING, diagnostic->pin, NULL);
    g_queue_push_tail(&((struct runner *)runner)->log, kept);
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
    const ph_graph_desc graph = {
        .path = settings->graph, .flags = PH_GRAPH_LIVE, .user = runner, .on_log = keep_diagnostic};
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
    target_clear(&runner->target);
    g_queue_clear_full(&runner->log, (GDestroyNotify)gst_structure_free);
    ph_context_destroy(runner->context);
    g_free(runner->input);
    g_free(runner->output);
    g_free(runner);
}

static gboolean is_same_image(const ph_shape *a, const ph_shape *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height;
}

gboolean runner_expect(struct runner *runner, const GstVideoInfo *in, GError **error)
{
    const ph_shape shape = {PH_TYPE_IMAGE, format_of_video(in), in->width, in->height, NULL};
    if (!runner->input || is_same_image(&shape, &runner->expected))
        return TRUE;
    if (!succeeded(ph_graph_expect(runner->graph, runner->input, &shape), error))
        return FALSE;
    runner->expected = shape;
    return TRUE;
}

gboolean runner_predict(struct runner *runner, const GstVideoInfo *in, GError **error)
{
    /* A plan that is on its way may have another size, and binding a new target adopts it. */
    ph_graph_stats stats;
    ph_graph_get_stats(runner->graph, &stats);
    if (stats.plans)
        ph_graph_await_plan(runner->graph);
    return runner_expect(runner, in, error) &&
           succeeded(ph_graph_shape(runner->graph, runner->output, &runner->picture), error);
}

gboolean runner_try(struct runner *runner, const GstVideoInfo *in, GError **error)
{
    return runner_expect(runner, in, error) && succeeded(ph_graph_prepare(runner->graph), error);
}

gboolean runner_keeps_prediction(struct runner *runner)
{
    ph_shape next;
    return !runner->output || (ph_graph_shape(runner->graph, runner->output, &next) == PH_OK &&
                               is_same_image(&next, &runner->picture));
}

gboolean runner_bind(struct runner *runner, const GstVideoInfo *out, gboolean keeps_alpha,
                     GError **error)
{
    const gboolean drops_alpha = !keeps_alpha && ph_format_channels(runner->picture.format) == 4;
    return target_fit(&runner->target, runner->context, out, drops_alpha, error) &&
           succeeded(ph_graph_bind(runner->graph, runner->output, &runner->target.picture), error);
}

gboolean runner_run(struct runner *runner, const GstVideoFrame *in, GstVideoFrame *out,
                    GstClockTime time, GError **error)
{
    const ph_frame frame = frame_of_video(in);
    if (runner->input && !succeeded(ph_graph_feed(runner->graph, runner->input, &frame), error))
        return FALSE;
    const ph_status status =
        GST_CLOCK_TIME_IS_VALID(time)
            ? ph_graph_submit_at(runner->graph, (double)time / GST_SECOND, NULL)
            : ph_graph_submit(runner->graph, NULL);
    return succeeded(status, error) && (!out || target_download(&runner->target, out, error)) &&
           succeeded(ph_graph_wait(runner->graph, 0), error);
}

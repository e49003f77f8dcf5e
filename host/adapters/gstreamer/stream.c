#include "stream.h"

#include "caps.h"
#include "failure.h"
#include "formats.h"
#include "messages.h"
#include "opening.h"
#include "pins.h"

GST_DEBUG_CATEGORY_STATIC(category);

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE(
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS(GST_VIDEO_CAPS_MAKE(INPUT_FORMATS)));
/* A graph that gives no picture lets any of the input's formats through. */
static GstStaticPadTemplate source_template = GST_STATIC_PAD_TEMPLATE(
    "src", GST_PAD_SRC, GST_PAD_ALWAYS,
    GST_STATIC_CAPS(GST_VIDEO_CAPS_MAKE(OUTPUT_FORMATS) ";" GST_VIDEO_CAPS_MAKE(INPUT_FORMATS)));
/* NOLINTEND(performance-no-int-to-ptr) */

static gboolean stop(GstBaseTransform *base)
{
    GstPinhole *self = (GstPinhole *)base;
    if (self->runner) {
        ph_graph_stats stats;
        ph_graph_get_stats(self->runner->graph, &stats);
        GST_CAT_INFO_OBJECT(category, self,
                            "frames: %" G_GUINT64_FORMAT ", plans: %" G_GUINT64_FORMAT,
                            stats.frames, stats.plans);
    }
    g_clear_pointer(&self->runner, runner_close);
    gst_clear_object(&self->runner_pins);
    return TRUE;
}

static void apply_pins(GstPinhole *self)
{
    g_autofree char *refused = pins_apply(self->runner_pins, self->runner->graph);
    if (refused)
        post_warning(GST_ELEMENT(self), refused, NULL);
}

/* If the graph cannot be opened or built, the old one stays. */
static gboolean replace_runner(GstPinhole *self, GError **error)
{
    GstObject *pins = NULL;
    g_atomic_int_set(&self->settings_changed, FALSE);
    struct runner *runner = open_named_graph(self, &pins, error);
    const GstVideoFilter *filter = GST_VIDEO_FILTER(self);
    if (!runner || (self->runner && !runner_try(runner, &filter->in_info, error))) {
        runner_close(runner);
        gst_clear_object(&pins);
        return FALSE;
    }
    stop(GST_BASE_TRANSFORM(self));
    self->runner = runner;
    self->runner_pins = pins;
    g_atomic_int_set(&self->passes_through, !runner->output);
    gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(self), !runner->output);
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
    pins_restore(pins, runner->graph);
    apply_pins(self);
    return TRUE;
}

static gboolean start(GstBaseTransform *base)
{
    GError *error = NULL;
    if (replace_runner((GstPinhole *)base, &error))
        return TRUE;
    post_error(GST_ELEMENT(base), error);
    return FALSE;
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    GstPinhole *self = (GstPinhole *)base;
    const gboolean passes_through = g_atomic_int_get(&self->passes_through);
    GstCaps *other = passes_through ? gst_caps_ref(caps) : caps_across(caps);
    /* Until the graph is open, it may yet be one that lets everything through. */
    if (!passes_through && direction == GST_PAD_SINK && gst_pad_is_active(base->sinkpad))
        other = caps_narrow_to_written(other);
    return filter ? caps_narrow(other, filter) : other;
}

static void warn_of_fields(GstPinhole *self, const GstVideoInfo *in)
{
    struct runner *runner = self->runner;
    if (runner->has_warned_of_fields || !GST_VIDEO_INFO_IS_INTERLACED(in) || !runner->input ||
        runner->picture.height == in->height)
        return;
    runner->has_warned_of_fields = TRUE;
    post_warning(GST_ELEMENT(self),
                 "the graph changes the height of interlaced video, which mixes its fields; put "
                 "deinterlace in front",
                 NULL);
}

/* Chooses the caps of the graph's picture, and has it written in them. NULL on failure. */
static GstCaps *negotiate(GstPinhole *self, const GstVideoInfo *in, GstCaps *offered,
                          GError **error)
{
    GstPad *source = GST_BASE_TRANSFORM_SRC_PAD(self);
    GstVideoInfo out;
    if (!runner_predict(self->runner, in, error))
        return NULL;
    g_autoptr(GstCaps) chosen = caps_choose(source, offered, &self->runner->picture, in, error);
    if (!chosen || !gst_video_info_from_caps(&out, chosen) ||
        !runner_bind(self->runner, &out, caps_keep_alpha(source, &out), error))
        return NULL;
    pins_read_back(self->runner_pins, self->runner->graph, TRUE);
    warn_of_fields(self, in);
    return g_steal_pointer(&chosen);
}

static GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                            GstCaps *other)
{
    GstPinhole *self = (GstPinhole *)base;
    GstVideoInfo in;
    if (direction != GST_PAD_SINK || !self->runner->output || !gst_video_info_from_caps(&in, caps))
        return gst_caps_fixate(other);
    /* What was set while the element waited for its first caps may decide the picture's size. */
    if (!GST_VIDEO_FILTER(self)->negotiated)
        apply_pins(self);
    GError *error = NULL;
    GstCaps *chosen = negotiate(self, &in, other, &error);
    /* The graph cannot know that the next element refuses what a new value makes. */
    while (error && ph_graph_take_back(self->runner->graph, error->message)) {
        g_clear_error(&error);
        chosen = negotiate(self, &in, other, &error);
    }
    post_log(GST_ELEMENT(self), &self->runner->log);
    if (error)
        post_error(GST_ELEMENT(self), error);
    gst_caps_unref(other);
    return chosen ? chosen : gst_caps_new_empty();
}

static gboolean source_is_live(GstBaseTransform *base)
{
    gboolean is_live = FALSE;
    g_autoptr(GstQuery) query = gst_query_new_latency();
    if (gst_pad_peer_query(base->sinkpad, query))
        gst_query_parse_latency(query, &is_live, NULL, NULL);
    return is_live;
}

static gboolean set_info(GstVideoFilter *filter, GstCaps *in_caps G_GNUC_UNUSED, GstVideoInfo *in,
                         GstCaps *out_caps G_GNUC_UNUSED, GstVideoInfo *out G_GNUC_UNUSED)
{
    GstPinhole *self = (GstPinhole *)filter;
    self->is_live = source_is_live(GST_BASE_TRANSFORM(filter));
    GError *error = NULL;
    if (knows_colorimetry(in))
        runner_expect(self->runner, in, &error);
    else
        g_set_error_literal(&error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                            "YUV must be BT.601 or BT.709; put \"videoconvert ! "
                            "video/x-raw,format=RGBA\" in front");
    if (!error)
        return TRUE;
    post_error(GST_ELEMENT(self), error);
    return FALSE;
}

/* A camera's frames go through the old kernels while new ones are built, but a file's wait, so
 * that a run repeats exactly. A failure that leaves nothing to run is the submit's to report. */
static void follow_pins(GstPinhole *self)
{
    ph_graph *graph = self->runner->graph;
    const ph_status status = self->is_live ? ph_graph_prepare(graph) : ph_graph_await_plan(graph);
    const gboolean keeps_caps = runner_keeps_prediction(self->runner);
    if (!keeps_caps)
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
    pins_read_back(self->runner_pins, graph, keeps_caps && status == PH_OK);
    post_log(GST_ELEMENT(self), &self->runner->log);
}

static GstClockTime stream_time(const GstBaseTransform *base, const GstBuffer *buffer)
{
    if (base->segment.format != GST_FORMAT_TIME)
        return GST_CLOCK_TIME_NONE;
    return gst_segment_to_stream_time(&base->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
}

/* The base class negotiates again, if need be, between this and the frame. */
static void before_transform(GstBaseTransform *base, GstBuffer *buffer)
{
    GstPinhole *self = (GstPinhole *)base;
    g_autoptr(GError) error = NULL;
    if (g_atomic_int_get(&self->settings_changed) && !replace_runner(self, &error))
        post_warning(GST_ELEMENT(self), error->message, NULL);
    if (GST_CLOCK_TIME_IS_VALID(stream_time(base, buffer)))
        gst_object_sync_values(self->runner_pins, stream_time(base, buffer));
    apply_pins(self);
    follow_pins(self);
}

static GstFlowReturn transform_frame(GstVideoFilter *filter, GstVideoFrame *in, GstVideoFrame *out)
{
    GstPinhole *self = (GstPinhole *)filter;
    const GstClockTime time = stream_time(GST_BASE_TRANSFORM(self), in->buffer);
    GError *error = NULL;
    if (runner_run(self->runner, in, out, time, &error) && g_atomic_int_get(&self->post_messages))
        succeeded(post_outputs(GST_BASE_TRANSFORM(self), self->runner->graph, in->buffer), &error);
    /* A value that the graph has taken back is not to be read from its property. */
    if (!g_queue_is_empty(&self->runner->log))
        follow_pins(self);
    if (!error)
        return GST_FLOW_OK;
    post_error(GST_ELEMENT(self), error);
    return GST_FLOW_ERROR;
}

static GstFlowReturn pass_frame(GstVideoFilter *filter, GstVideoFrame *frame)
{
    return transform_frame(filter, frame, NULL);
}

void stream_init_class(GstVideoFilterClass *class)
{
    GstBaseTransformClass *base = GST_BASE_TRANSFORM_CLASS(class);
    GST_DEBUG_CATEGORY_INIT(category, "pinhole", 0, "Pinhole's graphs");
    gst_element_class_add_static_pad_template(GST_ELEMENT_CLASS(class), &sink_template);
    gst_element_class_add_static_pad_template(GST_ELEMENT_CLASS(class), &source_template);
    base->start = start;
    base->stop = stop;
    base->transform_caps = transform_caps;
    base->fixate_caps = fixate_caps;
    base->before_transform = before_transform;
    class->set_info = set_info;
    class->transform_frame = transform_frame;
    class->transform_frame_ip = pass_frame;
}

/* Negotiation and frames. The graph decides the size of what is sent on, and the next element its
 * format. */
#include "element.h"
#include "formats.h"
#include "messages.h"
#include "pins.h"

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE(
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS(GST_VIDEO_CAPS_MAKE(INPUT_FORMATS)));
/* A graph that gives no picture lets any of the input's formats through. */
static GstStaticPadTemplate source_template = GST_STATIC_PAD_TEMPLATE(
    "src", GST_PAD_SRC, GST_PAD_ALWAYS,
    GST_STATIC_CAPS(GST_VIDEO_CAPS_MAKE(OUTPUT_FORMATS) ";" GST_VIDEO_CAPS_MAKE(INPUT_FORMATS)));
static GstStaticCaps output_caps = GST_STATIC_CAPS(GST_VIDEO_CAPS_MAKE(OUTPUT_FORMATS));
/* NOLINTEND(performance-no-int-to-ptr) */

/* Posts the error, and frees it. */
static void report(GstPinhole *self, GstMessageType type, GError *error)
{
    gst_element_message_full(GST_ELEMENT(self), type, error->domain, error->code,
                             g_strdup(error->message), NULL, "pinhole", "stream", 0);
    g_error_free(error);
}

static gboolean apply_pins(GstObject *pins, ph_graph *graph, gboolean all, GError **error)
{
    g_autofree char *refused = pins_apply(pins, graph, all);
    if (refused)
        g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, refused);
    return !refused;
}

static gboolean stop(GstBaseTransform *base)
{
    GstPinhole *self = GST_PINHOLE(base);
    g_clear_pointer(&self->runner, runner_close);
    g_clear_pointer(&self->reported, g_free);
    gst_clear_object(&self->runner_pins);
    return TRUE;
}

/* If the graph cannot be opened or built, the old one stays. */
static gboolean replace_runner(GstPinhole *self, GError **error)
{
    GstObject *pins = NULL;
    g_atomic_int_set(&self->settings_changed, FALSE);
    struct runner *runner = element_open(self, &pins, error);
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
    return apply_pins(pins, runner->graph, TRUE, error);
}

static gboolean start(GstBaseTransform *base)
{
    GError *error = NULL;
    if (replace_runner(GST_PINHOLE(base), &error))
        return TRUE;
    report(GST_PINHOLE(base), GST_MESSAGE_ERROR, error);
    stop(base);
    return FALSE;
}

/* Any size can come of any other, but most graphs keep it, so that is offered first. */
static GstCaps *caps_across(GstCaps *caps)
{
    GstCaps *same_size = gst_caps_new_empty();
    GstCaps *any_size = gst_caps_new_empty();
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        GstStructure *structure = gst_structure_copy(gst_caps_get_structure(caps, i));
        gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site", NULL);
        same_size = gst_caps_merge_structure(same_size, gst_structure_copy(structure));
        gst_structure_remove_fields(structure, "width", "height", NULL);
        any_size = gst_caps_merge_structure(any_size, structure);
    }
    gst_caps_append(same_size, any_size);
    return same_size;
}

static GstCaps *narrow(GstCaps *caps, GstCaps *preferred)
{
    GstCaps *both = gst_caps_intersect_full(preferred, caps, GST_CAPS_INTERSECT_FIRST);
    gst_caps_unref(caps);
    return both;
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    GstPinhole *self = GST_PINHOLE(base);
    const gboolean passes_through = g_atomic_int_get(&self->passes_through);
    GstCaps *other = passes_through ? gst_caps_ref(caps) : caps_across(caps);
    /* Until the graph is open, it may yet be one that lets everything through. */
    if (!passes_through && direction == GST_PAD_SINK && gst_pad_is_active(base->sinkpad)) {
        g_autoptr(GstCaps) written = gst_static_caps_get(&output_caps);
        other = narrow(other, written);
    }
    return filter ? narrow(other, filter) : other;
}

/* The device applies only the matrix and the range. */
static void keep_colorimetry(GstStructure *structure, const GstVideoInfo *in)
{
    GstVideoColorimetry colorimetry = in->colorimetry;
    colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
    colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
    g_autofree char *name = gst_video_colorimetry_to_string(&colorimetry);
    if (!GST_VIDEO_INFO_IS_GRAY(in) && !gst_structure_has_field(structure, "colorimetry") &&
        !g_str_has_prefix(gst_structure_get_string(structure, "format"), "GRAY"))
        gst_structure_set(structure, "colorimetry", G_TYPE_STRING, name, NULL);
}

static GstCaps *choose_caps(GstCaps *offered, const ph_shape *shape, const GstVideoInfo *in,
                            GError **error)
{
    g_autoptr(GstCaps) possible = gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING,
                                                      video_format_for(shape->format), NULL);
    gst_caps_append(possible, gst_static_caps_get(&output_caps));
    gst_caps_set_simple(possible, "width", G_TYPE_INT, shape->width, "height", G_TYPE_INT,
                        shape->height, NULL);
    GstCaps *chosen = gst_caps_intersect_full(possible, offered, GST_CAPS_INTERSECT_FIRST);
    if (gst_caps_is_empty(chosen)) {
        g_set_error(error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
                    "the graph gives %dx%d, which the next element does not take; put videoscale "
                    "between them",
                    shape->width, shape->height);
        return chosen;
    }
    chosen = gst_caps_make_writable(gst_caps_fixate(chosen));
    keep_colorimetry(gst_caps_get_structure(chosen, 0), in);
    return chosen;
}

static GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                            GstCaps *other)
{
    GstPinhole *self = GST_PINHOLE(base);
    GstVideoInfo in;
    if (direction != GST_PAD_SINK || !self->runner->output || !gst_video_info_from_caps(&in, caps))
        return gst_caps_fixate(other);
    GError *error = NULL;
    ph_shape shape;
    GstCaps *chosen = runner_predict(self->runner, &in, &shape, &error)
                          ? choose_caps(other, &shape, &in, &error)
                          : gst_caps_new_empty();
    if (error)
        report(self, GST_MESSAGE_ERROR, error);
    gst_caps_unref(other);
    return chosen;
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
    GstPinhole *self = GST_PINHOLE(filter);
    self->is_live = source_is_live(GST_BASE_TRANSFORM(filter));
    if (!knows_colorimetry(in))
        report(self, GST_MESSAGE_ERROR,
               g_error_new_literal(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                                   "YUV must be BT.601 or BT.709; put \"videoconvert ! "
                                   "video/x-raw,format=RGBA\" in front"));
    return knows_colorimetry(in);
}

/* A camera's frames go through the old kernels while new ones are built, but a file's wait, so
 * that a run repeats exactly. */
static void follow_pins(GstPinhole *self)
{
    g_autoptr(GError) error = NULL;
    if (runner_follow_pins(self->runner, !self->is_live, &error)) {
        g_clear_pointer(&self->reported, g_free);
    } else if (g_strcmp0(self->reported, error->message) != 0) {
        g_free(self->reported);
        self->reported = g_strdup(error->message);
        report(self, GST_MESSAGE_WARNING, g_steal_pointer(&error));
    }

    ph_graph *graph = self->runner->graph;
    const GstVideoInfo *out = &GST_VIDEO_FILTER(self)->out_info;
    ph_shape shape;
    if (self->runner->output && ph_graph_shape(graph, self->runner->output, &shape) == PH_OK &&
        (shape.width != out->width || shape.height != out->height))
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
}

/* The base class negotiates again, if need be, between this and the frame. */
static void before_transform(GstBaseTransform *base, GstBuffer *buffer)
{
    GstPinhole *self = GST_PINHOLE(base);
    GError *error = NULL;
    if (g_atomic_int_get(&self->settings_changed) && !replace_runner(self, &error))
        report(self, GST_MESSAGE_WARNING, g_steal_pointer(&error));
    if (base->segment.format == GST_FORMAT_TIME) {
        const GstClockTime time =
            gst_segment_to_stream_time(&base->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
        if (GST_CLOCK_TIME_IS_VALID(time))
            gst_object_sync_values(self->runner_pins, time);
    }
    if (!apply_pins(self->runner_pins, self->runner->graph, FALSE, &error))
        report(self, GST_MESSAGE_WARNING, error);
    follow_pins(self);
}

static GstFlowReturn transform_frame(GstVideoFilter *filter, GstVideoFrame *in, GstVideoFrame *out)
{
    GstPinhole *self = GST_PINHOLE(filter);
    GError *error = NULL;
    if (runner_run(self->runner, in, out, &error) && g_atomic_int_get(&self->post_messages))
        succeeded(post_outputs(GST_BASE_TRANSFORM(self), self->runner->graph, in->buffer), &error);
    if (!error)
        return GST_FLOW_OK;
    report(self, GST_MESSAGE_ERROR, error);
    return GST_FLOW_ERROR;
}

static GstFlowReturn pass_frame(GstVideoFilter *filter, GstVideoFrame *frame)
{
    return transform_frame(filter, frame, NULL);
}

void stream_init_class(GstVideoFilterClass *class)
{
    GstBaseTransformClass *base = GST_BASE_TRANSFORM_CLASS(class);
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

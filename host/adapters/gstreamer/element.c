#include "element.h"

#include "opening.h"
#include "stream.h"

#define PACKAGE "pinhole"

static const struct {
    const char *name, *help;
    size_t offset;
} text_properties[] = {
    {"graph", "A graph file or a node type. Its values are properties of the child \"pins\"",
     offsetof(struct settings, graph)},
    {"nodes", "More folders of nodes, separated as in PATH", offsetof(struct settings, nodes)},
    {"device", "\"gpu\", \"cpu\", an index, or part of an OpenCL device's name",
     offsetof(struct settings, device)},
    {"input", "The image input that gets the video; by default the first",
     offsetof(struct settings, input)},
    {"output",
     "The image output, or any \"node.pin\", that is sent on; by default \"output\", or else the "
     "first",
     offsetof(struct settings, output)},
};
enum { POST_MESSAGES = G_N_ELEMENTS(text_properties) + 1 };

typedef GstVideoFilterClass GstPinholeClass;

static void init_child_proxy(GstChildProxyInterface *proxy);

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
G_DEFINE_TYPE_WITH_CODE(GstPinhole, gst_pinhole, GST_TYPE_VIDEO_FILTER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, init_child_proxy))

static char **setting(struct settings *settings, guint index)
{
    return G_STRUCT_MEMBER_P(settings, text_properties[index].offset);
}

static void set_property(GObject *object, guint id, const GValue *value,
                         GParamSpec *spec G_GNUC_UNUSED)
{
    GstPinhole *self = (GstPinhole *)object;
    if (id == POST_MESSAGES) {
        g_atomic_int_set(&self->post_messages, g_value_get_boolean(value));
        return;
    }
    GST_OBJECT_LOCK(self);
    g_free(*setting(&self->settings, id - 1));
    *setting(&self->settings, id - 1) = g_value_dup_string(value);
    GST_OBJECT_UNLOCK(self);
    /* For the pins' sake. There may be no bus yet, so errors wait until the graph is to run. */
    runner_close(open_named_graph(self, NULL, NULL));
    g_atomic_int_set(&self->settings_changed, TRUE);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
    GstPinhole *self = (GstPinhole *)object;
    GST_OBJECT_LOCK(self);
    if (id == POST_MESSAGES)
        g_value_set_boolean(value, g_atomic_int_get(&self->post_messages));
    else
        g_value_set_string(value, *setting(&self->settings, id - 1));
    GST_OBJECT_UNLOCK(self);
}

static GObject *child_by_index(GstChildProxy *proxy, guint index)
{
    GstPinhole *self = (GstPinhole *)proxy;
    GST_OBJECT_LOCK(self);
    GObject *child = index == 0 && self->pins ? gst_object_ref(self->pins) : NULL;
    GST_OBJECT_UNLOCK(self);
    return child;
}

static guint count_children(GstChildProxy *proxy)
{
    g_autoptr(GObject) child = child_by_index(proxy, 0);
    return child != NULL;
}

static void init_child_proxy(GstChildProxyInterface *proxy)
{
    proxy->get_child_by_index = child_by_index;
    proxy->get_children_count = count_children;
}

static void finalize(GObject *object)
{
    GstPinhole *self = (GstPinhole *)object;
    for (guint i = 0; i < G_N_ELEMENTS(text_properties); i++)
        g_free(*setting(&self->settings, i));
    g_clear_pointer(&self->pins, gst_object_unparent);
    g_rec_mutex_clear(&self->opening);
    G_OBJECT_CLASS(gst_pinhole_parent_class)->finalize(object);
}

static void gst_pinhole_init(GstPinhole *self)
{
    self->post_messages = TRUE;
    g_rec_mutex_init(&self->opening);
}

static void gst_pinhole_class_init(GstPinholeClass *class)
{
    const GParamFlags flags =
        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
    GObjectClass *object = G_OBJECT_CLASS(class);
    object->set_property = set_property;
    object->get_property = get_property;
    object->finalize = finalize;
    for (guint i = 0; i < G_N_ELEMENTS(text_properties); i++)
        g_object_class_install_property(object, i + 1,
                                        g_param_spec_string(text_properties[i].name, NULL,
                                                            text_properties[i].help, NULL, flags));
    g_object_class_install_property(
        object, POST_MESSAGES,
        g_param_spec_boolean("post-messages", NULL,
                             "Post the graph's values and lists on the bus, for each frame", TRUE,
                             flags));
    gst_element_class_set_static_metadata(
        GST_ELEMENT_CLASS(class), "Pinhole", "Filter/Effect/Analyzer/Video",
        "Runs video through a computer-vision graph on an OpenCL device", "The Pinhole authors");
    stream_init_class(GST_VIDEO_FILTER_CLASS(class));
}

static gboolean init_plugin(GstPlugin *plugin)
{
    return gst_element_register(plugin, "pinhole", GST_RANK_NONE, gst_pinhole_get_type());
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, pinhole,
                  "Computer-vision node graphs on the GPU", init_plugin, PINHOLE_VERSION, "MIT/X11",
                  "Pinhole", "Pinhole")

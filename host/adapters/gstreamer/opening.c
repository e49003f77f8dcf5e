#include "opening.h"

#include "pins.h"

/* A graph with the same pins as the last keeps their object, and so their values. */
static GstObject *adopt_pins(GstPinhole *self, GType type)
{
    g_autoptr(GstObject) fresh = g_object_ref_sink(g_object_new(type, "name", "pins", NULL));
    GST_OBJECT_LOCK(self);
    GstObject *old = self->pins;
    const gboolean is_same = old && G_OBJECT_TYPE(old) == type;
    self->pins = is_same ? old : fresh;
    GstObject *pins = gst_object_ref(self->pins);
    GST_OBJECT_UNLOCK(self);
    if (is_same)
        return pins;

    gst_object_set_parent(pins, GST_OBJECT(self));
    if (old) {
        gst_child_proxy_child_removed(GST_CHILD_PROXY(self), G_OBJECT(old), "pins");
        gst_object_unparent(old);
    }
    gst_child_proxy_child_added(GST_CHILD_PROXY(self), G_OBJECT(pins), "pins");
    return pins;
}

struct runner *open_named_graph(GstPinhole *self, GstObject **pins, GError **error)
{
    g_rec_mutex_lock(&self->opening);
    GST_OBJECT_LOCK(self);
    g_autofree char *graph = g_strdup(self->settings.graph);
    g_autofree char *nodes = g_strdup(self->settings.nodes);
    g_autofree char *device = g_strdup(self->settings.device);
    g_autofree char *input = g_strdup(self->settings.input);
    g_autofree char *output = g_strdup(self->settings.output);
    GST_OBJECT_UNLOCK(self);
    struct runner *runner =
        runner_open(&(struct settings){graph, nodes, device, input, output}, error);

    g_autoptr(GstObject) adopted = runner ? adopt_pins(self, pins_type_for(runner->graph)) : NULL;
    g_rec_mutex_unlock(&self->opening);
    if (pins)
        *pins = g_steal_pointer(&adopted);
    return runner;
}

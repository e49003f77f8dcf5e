/* The element's child "pins", with a property for each of a graph's values. Properties belong to
 * classes, so each different set of pins gets a class. Any thread may set them. */
#ifndef GSTREAMER_PINS_H
#define GSTREAMER_PINS_H

#include <gst/gst.h>
#include <pinhole/pinhole.h>

/* The same type for graphs with the same pins. Make an object of it with g_object_new(). */
GType pins_type_for(const ph_graph *graph);

/* Gives the graph the values that were set since the last call, and with `all` the earlier ones
 * too. Returns NULL, or a new string that says which were refused. */
char *pins_apply(GstObject *pins, ph_graph *graph, gboolean all);

#endif

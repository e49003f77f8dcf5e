/* Opening the graph that the element's properties name. */
#ifndef GSTREAMER_OPENING_H
#define GSTREAMER_OPENING_H

#include "instance.h"

/* Also gives the element that graph's pins. `pins`, if not NULL, gets a reference to them. */
struct runner *open_named_graph(GstPinhole *self, GstObject **pins, GError **error);

#endif

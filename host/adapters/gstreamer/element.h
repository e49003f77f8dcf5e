/* The element's class, its properties and its child, and the plugin. */
#ifndef GSTREAMER_ELEMENT_H
#define GSTREAMER_ELEMENT_H

#include <gst/gst.h>

GType gst_pinhole_get_type(void);

#endif

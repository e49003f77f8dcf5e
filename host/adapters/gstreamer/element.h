/* The element. element.c is what an application sees of it, and stream.c what a pipeline does. */
#ifndef GSTREAMER_ELEMENT_H
#define GSTREAMER_ELEMENT_H

#include "runner.h"

#include <gst/video/gstvideofilter.h>

G_DECLARE_FINAL_TYPE(GstPinhole, gst_pinhole, GST, PINHOLE, GstVideoFilter)

struct _GstPinhole { /* NOLINT(bugprone-reserved-identifier) */
    GstVideoFilter parent;

    GRecMutex opening; /* so that `pins` ends up those of the newest settings */

    /* Under the object's lock. */
    struct settings settings;
    GstObject *pins; /* of the last graph that opened */

    /* Atomic. */
    gboolean post_messages;
    gboolean settings_changed; /* since the running graph was opened */
    gboolean passes_through;   /* that graph gives no picture */

    /* The streaming thread's. */
    struct runner *runner;
    GstObject *runner_pins;
    gboolean is_live;
    char *reported; /* why the last change of a pin could not be built */
};

/* Opens the graph that the properties name, and gives the element its pins. `pins`, if not NULL,
 * gets a reference to them. */
struct runner *element_open(GstPinhole *self, GstObject **pins, GError **error);

void stream_init_class(GstVideoFilterClass *class);

#endif

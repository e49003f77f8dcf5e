/* The element's data. element.c is what an application sees of it, and stream.c what a pipeline
 * does. */
#ifndef GSTREAMER_INSTANCE_H
#define GSTREAMER_INSTANCE_H

#include "runner.h"

#include <gst/video/gstvideofilter.h>

typedef struct {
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
} GstPinhole;

#endif

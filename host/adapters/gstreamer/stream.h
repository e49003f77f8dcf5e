/* What the element does in a pipeline: starting, negotiation and frames. */
#ifndef GSTREAMER_STREAM_H
#define GSTREAMER_STREAM_H

#include <gst/video/gstvideofilter.h>

void stream_init_class(GstVideoFilterClass *class);

#endif

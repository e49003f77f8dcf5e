/* A graph's values and lists as messages on the bus. */
#ifndef GSTREAMER_MESSAGES_H
#define GSTREAMER_MESSAGES_H

#include <gst/base/gstbasetransform.h>
#include <pinhole/pinhole.h>

/* Posts one for each such output of the last frame, which came from `buffer`. */
ph_status post_outputs(GstBaseTransform *element, ph_graph *graph, const GstBuffer *buffer);

#endif

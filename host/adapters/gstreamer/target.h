/* The device's memory that a graph writes its picture into, and the way from there to a video
 * frame. What fails returns FALSE and sets `error`. */
#ifndef GSTREAMER_TARGET_H
#define GSTREAMER_TARGET_H

#include <CL/cl.h>
#include <gst/video/video.h>
#include <pinhole/pinhole.h>

/* Start from {0}. */
struct target {
    cl_command_queue queue;
    ph_device_image picture; /* for the graph to write */
    /* Both only where alpha is dropped: a second graph, and what it makes of the picture. */
    ph_graph *over_black;
    ph_device_image opaque;
};

/* Makes it afresh, for frames like `out`. */
gboolean target_fit(struct target *target, ph_context *context, const GstVideoInfo *out,
                    gboolean drops_alpha, GError **error);
/* Waits for the picture that has been submitted. */
gboolean target_download(struct target *target, GstVideoFrame *out, GError **error);
void target_clear(struct target *target);

#endif

/* A graph between two video frames. What fails returns FALSE or NULL, and sets `error`. */
#ifndef GSTREAMER_RUNNER_H
#define GSTREAMER_RUNNER_H

#include <CL/cl.h>
#include <gst/video/video.h>
#include <pinhole/pinhole.h>

/* The element's properties of these names. */
struct settings {
    char *graph, *nodes, *device, *input, *output;
};

struct runner {
    ph_context *context;
    ph_graph *graph;
    char *input, *output; /* the image pins; NULL where the graph has none */
    ph_shape expected;
    gboolean has_run; /* with frames of that shape */
    cl_command_queue queue;
    ph_device_image target; /* where the graph writes its picture, in the video's own format */
};

/* Checks the graph, and needs no device yet. */
struct runner *runner_open(const struct settings *settings, GError **error);
void runner_close(struct runner *runner);

/* The picture that the graph would make of such frames. */
gboolean runner_predict(struct runner *runner, const GstVideoInfo *in, ph_shape *shape,
                        GError **error);
/* Whether the graph's kernels build for such frames. */
gboolean runner_try(struct runner *runner, const GstVideoInfo *in, GError **error);
/* Starts on the new kernels that a change of a pin needs. Until they are there, and if they fail,
 * the old ones stay. */
gboolean runner_follow_pins(struct runner *runner, gboolean wait, GError **error);
/* Runs a frame to its end. `out` is NULL if the graph gives no picture. */
gboolean runner_run(struct runner *runner, const GstVideoFrame *in, GstVideoFrame *out,
                    GError **error);

/* Whether `status` is no failure. If it is one, `error` gets ph_error(). */
gboolean succeeded(ph_status status, GError **error);

#endif

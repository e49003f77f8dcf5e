/* A graph between two video frames. What fails returns FALSE or NULL, and sets `error`. */
#ifndef GSTREAMER_RUNNER_H
#define GSTREAMER_RUNNER_H

#include "target.h"

/* The element's properties of these names. */
struct settings {
    char *graph, *nodes, *device, *input, *output;
};

struct runner {
    ph_context *context;
    ph_graph *graph;
    char *input, *output; /* the image pins; NULL where the graph has none */
    ph_shape expected;    /* of the input */
    ph_shape picture;     /* of the output, as last predicted */
    struct target target;
    /* What the graph has logged: structures with a "message", and maybe a "node" and a "pin". They
     * wait here because a handler of the bus may call the library. */
    GQueue log;
    gboolean has_warned_of_fields;
};

/* Checks the graph, and needs no device yet. */
struct runner *runner_open(const struct settings *settings, GError **error);
void runner_close(struct runner *runner);

/* Says what frames are to come. */
gboolean runner_expect(struct runner *runner, const GstVideoInfo *in, GError **error);
/* The same, and finds the `picture` that the graph will make of them. */
gboolean runner_predict(struct runner *runner, const GstVideoInfo *in, GError **error);
/* The same, and says whether the graph's kernels build for them. */
gboolean runner_try(struct runner *runner, const GstVideoInfo *in, GError **error);
/* Whether the next frame still has the predicted picture, if it has one. */
gboolean runner_keeps_prediction(struct runner *runner);
/* Has that picture written as `out`. Unless it `keeps_alpha`, it is laid over black. */
gboolean runner_bind(struct runner *runner, const GstVideoInfo *out, gboolean keeps_alpha,
                     GError **error);
/* Runs a frame to its end. `out` is NULL if the graph gives no picture. Without a valid `time`, the
 * graph follows the clock. */
gboolean runner_run(struct runner *runner, const GstVideoFrame *in, GstVideoFrame *out,
                    GstClockTime time, GError **error);

#endif

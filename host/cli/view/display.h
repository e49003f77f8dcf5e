/* Where `view` draws: a GLFW window or nothing, with the shared texture behind it. */
#ifndef CLI_DISPLAY_H
#define CLI_DISPLAY_H

#include "cli/io/sink.h"

#include <pinhole/interop.h>

/* What the user has done since it was last asked. */
struct gestures {
    bool quits, toggles_pause, toggles_bypass, toggles_probe;
    int steps; /* through the nodes' outputs */
};

struct display {
    struct GLFWwindow *window; /* NULL when offscreen */
    VkSurfaceKHR surface;
    ph_interop *interop;
    ph_renderer *renderer;
    ph_share *share;
    ph_texture texture;  /* its size is the share's; it has no view until a frame is there */
    double pixel_aspect; /* for a window; zero for square */
    ph_share *list_share;
    int64_t list_bytes;
    ph_points points;  /* it has no buffer unless the last frame had a list */
    int width, height; /* of the last picture */
    struct gestures gestures;
};

/* The options' arena owns it. */
ph_status display_open(const struct options *options, ph_cl_queue queue, struct display **display);
/* Makes room for a picture, and for a list unless that is NULL. A failure keeps what there was. */
ph_status display_fit(struct display *display, const ph_shape *picture, const ph_shape *list);
/* The texture that the next frame is to be written to, and its hand-over afterwards. */
ph_status display_begin(struct display *display, ph_device_image *target);
/* The same for a list of points to be drawn over it. */
ph_status display_begin_list(struct display *display, ph_cl_mem *buffer);
ph_status display_end(struct display *display, const ph_points *fields);
ph_status display_draw(struct display *display);
ph_status display_save(struct display *display, struct sink *sink);

/* Waits up to `seconds` for the user. */
struct gestures display_poll(struct display *display, double seconds);
void display_set_title(struct display *display, const char *title);
/* The texture's pixel under the pointer, if there is one. */
bool display_pointer(const struct display *display, int *x, int *y);

#endif

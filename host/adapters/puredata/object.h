/* The data of [pinhole], a graph or a node as a Pure Data object.
 * A function that takes one and returns false has told Pd's window why. */
#ifndef PURE_DATA_OBJECT_H
#define PURE_DATA_OBJECT_H

#include <pinhole/opengl.h>
#include <pinhole/pinhole.h>

#include <m_pd.h>
#include <stdbool.h>

enum { MAX_PORTS = 64 };

/* An image input and its inlet, or any output and its outlet. A reload can take the pin away. */
struct port {
    t_pd receiver; /* of an inlet's lists */
    struct object *object;
    const char *pin;
    t_outlet *outlet;
    ph_opengl_texture *texture;
};

struct object {
    t_object pd;
    const char *name;
    ph_context *context; /* one for all objects, so that they share a queue and their kernels */
    ph_graph *graph;
    struct bridge *bridge; /* to the OpenGL context that its textures are in */
    struct port inputs[MAX_PORTS], outputs[MAX_PORTS];
    int input_count, output_count;
    t_outlet *size_outlet; /* if an output is a list */
    bool is_sending;
    bool has_complained;              /* since the last frame */
    char complaints[4 * MAXPDSTRING]; /* as told, until a frame passes without one */
};

#endif

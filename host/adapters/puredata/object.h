/* [pinhole], a graph or a node as a Pure Data object.
 * A function that returns false has told Pd's console why. */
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
    ph_graph *graph;
    struct bridge *bridge; /* to the OpenGL context that its textures are in */
    struct port inputs[MAX_PORTS], outputs[MAX_PORTS];
    int input_count, output_count;
    bool is_sending;
    bool has_complained;              /* since the last frame */
    char complaints[4 * MAXPDSTRING]; /* as told, until a frame passes without one */
};

/* ---- object.c ------------------------------------------------------------------------------ */

/* One for all objects, so that they share a queue and their kernels. */
extern ph_context *context;

/* Returns false. What goes wrong in every frame is told only once. */
bool complain(struct object *object, const char *text);
/* For the results of the graph's functions, and of the interop library's. */
bool graph_ok(struct object *object, ph_status status);
bool interop_ok(struct object *object, int32_t status);

/* ---- frame.c ------------------------------------------------------------------------------- */

void run_frame(struct object *object);

/* ---- pins.c -------------------------------------------------------------------------------- */

void set_pin(struct object *object, const char *name, int count, const t_atom *atoms);
void print_pins(const struct object *object);

/* ---- textures.c ---------------------------------------------------------------------------- */

/* Feeds an input from one of Gem's texture lists. */
bool texture_receive(struct port *input, int count, const t_atom *atoms);
/* Binds an output to a texture of the size that it is about to have. */
bool texture_prepare(struct port *output);
void texture_send(const struct port *output);
/* Takes the port's texture, if it has one, from the graph and destroys it. */
void texture_release(struct port *port);

/* Between these, the object's textures are the graph's. */
bool textures_begin(struct object *object);
bool textures_end(struct object *object);
void textures_release(struct object *object);
/* The route's name, or NULL before the first texture. */
const char *textures_route(const struct object *object);

#endif

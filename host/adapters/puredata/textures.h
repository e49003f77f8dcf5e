/* Gem's textures, in and out. */
#ifndef PURE_DATA_TEXTURES_H
#define PURE_DATA_TEXTURES_H

#include "object.h"

/* Feeds an input from one of Gem's texture lists. */
bool texture_receive(struct port *input, int count, const t_atom *atoms);
/* Binds an output to a texture of the size that it is about to have. */
bool texture_prepare(struct port *output);
void texture_send(const struct port *output);
/* Takes the port's texture, if it has one, from the graph and destroys it. */
void texture_release(struct port *port);

/* The longest side that a texture can have, or 0 while Gem has no window. */
int textures_size_limit(void);

/* Between these, the object's textures are the graph's. */
bool textures_begin(struct object *object);
bool textures_end(struct object *object);
void textures_release(struct object *object);
/* The route's name, or NULL before the first texture. */
const char *textures_route(const struct object *object);

#endif

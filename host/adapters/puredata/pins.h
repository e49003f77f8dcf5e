/* Setting pins from messages, and listing them. */
#ifndef PURE_DATA_PINS_H
#define PURE_DATA_PINS_H

#include "object.h"

void set_pin(struct object *object, const char *name, int count, const t_atom *atoms);
void print_pins(const struct object *object);

#endif

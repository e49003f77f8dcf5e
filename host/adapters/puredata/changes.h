/* The library takes back a value that the graph fails with. A value that makes a picture too large
 * for a texture is no failure of the graph's, so it is taken back here. */
#ifndef PURE_DATA_CHANGES_H
#define PURE_DATA_CHANGES_H

#include "object.h"

/* Call it before the pin gets a new value. `name` must outlive the object. */
void changes_note(struct object *object, const char *name, const ph_pin_info *pin);
/* Call it before a frame's outputs are bound. `wanted` has the type of each that is to be sent. */
void changes_review(struct object *object, const ph_type *wanted);

#endif

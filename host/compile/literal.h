/* Numbers, types and formats as OpenCL C spells them. */
#ifndef COMPILE_LITERAL_H
#define COMPILE_LITERAL_H

#include "base/arena.h"

#include <pinhole/types.h>

/* How a value or a record's field lies in memory. */
const char *stored_type(ph_type type);
const char *format_macro(struct arena *arena, ph_format format);
/* An expression for numbers of this type, the same in every locale. */
const char *literal(struct arena *arena, ph_type type, const double *numbers);

/* The same for an end of a pin's range, which may be infinite. */
const char *bound_literal(struct arena *arena, ph_type type, double bound);

#endif

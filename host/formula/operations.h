/* Every operation on single numbers, as the host does it and as the device does. */
#ifndef FORMULA_OPERATIONS_H
#define FORMULA_OPERATIONS_H

#include "formula/term.h"

/* It ends at the first that has no name. */
extern const struct operation operations[];

#endif

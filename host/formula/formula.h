/* A node's formula: assignments, one after the other. Reading it makes the terms that compute it.
 * Both functions return false after a failure, which the scope describes. */
#ifndef FORMULA_FORMULA_H
#define FORMULA_FORMULA_H

#include "formula/scope.h"

/* The scope's variables are left as the formula has made them. The text has no comments. */
bool formula_read(struct scope *scope, const char *text, const char *path);
/* The one number that a string input's expression gives. */
bool formula_read_input(struct scope *scope, const struct variable *input, struct term **result);

#endif

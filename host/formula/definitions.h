/* The functions that are written in the language itself. */
#ifndef FORMULA_DEFINITIONS_H
#define FORMULA_DEFINITIONS_H

#include "base/text.h"

enum { MAX_PARAMETERS = 3 };

struct definition {
    const char *name;
    const char *parameters[MAX_PARAMETERS];
    const char *body;
};

/* NULL if there is none. */
const struct definition *definition_named(const char *name);
void definitions_offer(struct guess *guess);

#endif

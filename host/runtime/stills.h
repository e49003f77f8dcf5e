/* The pictures that a graph names. Each is decoded once, and kept while plans ask for it. */
#ifndef RUNTIME_STILLS_H
#define RUNTIME_STILLS_H

#include "compile/plan.h"

/* Start from {0}. */
struct stills {
    struct kept_still *first;
};

/* As plan_request.read_still. */
const struct stated_data *stills_get(void *stills, const char *path, const char *where);
/* Frees those that have not been asked for since the last call. */
void stills_prune(struct stills *stills);
void stills_end(struct stills *stills);

#endif

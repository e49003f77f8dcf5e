/* Warnings about lists that ran out of room. */
#ifndef RUNTIME_OVERFLOW_H
#define RUNTIME_OVERFLOW_H

#include "runtime/log.h"
#include "runtime/reading.h"

/* The lists that have been warned of. Start from {0}. */
struct overflows {
    struct arena arena;
    struct map capacities; /* by a list's name, the capacity that it had then */
};

/* Whether a finished reading lacks records, or was made from a list that does. Each such list is
 * warned of once, and again only if it overflows another capacity. */
bool overflows_check(struct overflows *told, const struct reading *reading, const struct log *log);

#endif

/* Telling Pd's window what has gone wrong. */
#ifndef PURE_DATA_CONSOLE_H
#define PURE_DATA_CONSOLE_H

#include "object.h"

/* `object` may be NULL. */
void tell(const struct object *object, const char *text);
/* For ph_graph_desc.on_log. */
void tell_diagnostic(void *object, const ph_diagnostic *diagnostic);

/* Returns false. What goes wrong in every frame is told only once. */
bool complain(struct object *object, const char *text);
/* For the results of the graph's functions, and of the interop library's. */
bool graph_ok(struct object *object, ph_status status);
bool interop_ok(struct object *object, int32_t status);

#endif

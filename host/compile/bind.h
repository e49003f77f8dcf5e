/* Gives each parameter of a kernel or pixel function its resource, by name, and checks that the
 * two suit each other. */
#ifndef COMPILE_BIND_H
#define COMPILE_BIND_H

#include "compile/compiler.h"

/* Finds each parameter's resource: among `bindings`, which may be NULL, or else by its name. */
void bind_call(struct planned_node *node, struct call *call, const ph_binding *bindings,
               int iteration);
struct ph_resource *find_resource(const struct planned_node *node, const char *name,
                                  bool prefer_output);
/* How many numbers make one of these OpenCL C types; 0 if a value cannot be passed as one. */
int parameter_numbers(const char *type);

#endif

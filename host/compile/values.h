/* Computing each formula's value where its inputs are. The host's values become settings. The
 * device's are ordered beforehand, so that all which can be computed at one point share a launch.
 */
#ifndef COMPILE_VALUES_H
#define COMPILE_VALUES_H

#include "compile/compiler.h"

void order_values(struct compiler *compiler);
/* The wire that stands for an input's value: its own, or its origin's if that has the same. */
struct wire *computed_wire(const struct compiler *compiler, struct terminal *input);
/* While lowering: the resource of a wire that has a quantity. */
struct resource *computed_resource(struct compiler *compiler, struct wire *wire, const char *name);
void finish_values(struct compiler *compiler);

#endif

/* Which records a node's lists hold. */
#ifndef COMPILE_LIST_SHAPE_H
#define COMPILE_LIST_SHAPE_H

#include "compile/compiler.h"

/* Fails the node unless the input takes the record that its wire has. */
void check_record(struct planned_node *node, const struct terminal *input);
/* Whether a pin that takes other records than its own takes this one. */
bool has_wanted_fields(const struct compiler *compiler, const struct pin *pin, const char *record);
/* The name of the record `base` with the fields that the output adds. */
const char *widened_record(struct planned_node *node, const struct terminal *output,
                           const char *base);

#endif

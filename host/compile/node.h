/* One node in the course of planning: its pins, its macros, and giving up on it. */
#ifndef COMPILE_NODE_H
#define COMPILE_NODE_H

#include "compile/compiler.h"

/* Calls `work`, which node_fail() leaves at once. */
void node_try(struct planned_node *node, void (*work)(struct planned_node *));
_Noreturn void node_fail(struct planned_node *node, const char *format, ...) PRINTF_LIKE(2);
/* The same, where an input is at fault. The message goes on from its name. */
_Noreturn void pin_fail(struct planned_node *node, const struct pin *pin, const char *format, ...)
    PRINTF_LIKE(3);
/* By a kernel's or module's name for it, which may end in _in, _out or _. NULL if none. */
struct terminal *node_terminal(const struct planned_node *node, const char *name,
                               bool prefer_output);
struct wire *node_wire(const struct planned_node *node, const char *name);
void node_define(struct planned_node *node, const char *name, const char *text);
/* Whether `terminal` is the output that `apply` switches. */
bool is_switched(const struct planned_node *node, const struct terminal *terminal);
struct terminal *outlet_origin(const struct compiler *compiler,
                               const struct outlet_request *outlet);

/* "640x480 rgba8" */
const char *describe_shape(struct arena *arena, const ph_shape *shape);
/* Fills in a list's record size, and fails the node if nothing can have this shape. */
ph_shape node_check_shape(struct planned_node *node, const char *name, ph_shape shape);

#endif

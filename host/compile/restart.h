/* Starting a node afresh when its `reset` comes from the device, where the host cannot see it. */
#ifndef COMPILE_RESTART_H
#define COMPILE_RESTART_H

#include "compile/compiler.h"

/* Once the node is lowered: adds the passes that clear its state and count its age, in front of the
 * plan's stage number `first_stage`. */
void add_restart(struct planned_node *node, struct resource *reset, int first_stage);

#endif

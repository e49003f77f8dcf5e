/* A stencil node is the host's tiling kernel, with the node's parameters added to its own. */
#ifndef COMPILE_STENCIL_H
#define COMPILE_STENCIL_H

#include "compile/compiler.h"

void lower_stencil(struct planned_node *node);

#endif

/* What reaches what: new frames forward through the nodes, and the outlets' needs backward. */
#ifndef COMPILE_REACH_H
#define COMPILE_REACH_H

#include "compile/compiler.h"

void trace_streams(struct compiler *compiler);
void prune_nodes(struct compiler *compiler);

#endif

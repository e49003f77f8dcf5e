/* Nodes of kind "record". Those in a row fuse into one launch, which is made only when something
 * else wants their list. */
#ifndef COMPILE_RECORD_NODE_H
#define COMPILE_RECORD_NODE_H

#include "compile/compiler.h"

void infer_record_node(struct planned_node *node);
/* Makes the list of a wire that has a chain. The chain's first node must have been lowered. */
struct resource *chain_resource(struct compiler *compiler, struct wire *wire, const char *name);

#endif

/* A node of kind "value": its outputs as terms, and what it remembers. */
#ifndef COMPILE_VALUE_NODE_H
#define COMPILE_VALUE_NODE_H

#include "compile/compiler.h"

void infer_value_node(struct planned_node *node);

#endif

/* Gives each value its place in the parameter block, and everything else a buffer. Temporaries
 * whose lives don't overlap share one. */
#ifndef COMPILE_MEMORY_H
#define COMPILE_MEMORY_H

#include "compile/compiler.h"

void plan_memory(struct compiler *compiler);

#endif

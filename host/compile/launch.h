/* A node's launch of one of its kernels, as passes. */
#ifndef COMPILE_LAUNCH_H
#define COMPILE_LAUNCH_H

#include "compile/compiler.h"

void add_launch(struct planned_node *node, const struct function *kernel,
                const ph_kernel_pass *launch);

#endif

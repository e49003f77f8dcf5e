/* A compiler's errors name the kernel's file, and the first node of a fused pass. Where the fault
 * is in what a user typed, the message should quote that, and name its node. */
#ifndef RUNTIME_BLAME_H
#define RUNTIME_BLAME_H

#include "compile/plan.h"

/* Rewrites the thread's error, which is that the program does not compile. */
void blame_users_code(const struct program *program);

#endif

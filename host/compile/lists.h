/* What a list's reader has to be told: the size of the image that it was measured in, and which
 * lists may have run out of room on the way to it. */
#ifndef COMPILE_LISTS_H
#define COMPILE_LISTS_H

#include "compile/compiler.h"

void measure_lists(struct compiler *compiler);
void trace_overflows(struct compiler *compiler);

#endif

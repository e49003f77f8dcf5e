/* Notes who writes and who reads each resource: before fusion, and again once it is done. */
#ifndef COMPILE_LINK_H
#define COMPILE_LINK_H

#include "compile/compiler.h"

void link_passes(struct compiler *compiler);
void flatten_passes(struct compiler *compiler);

#endif

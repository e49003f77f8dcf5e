/* Moves pixel functions out of passes of their own and into their neighbours'.
 *
 * Any kernel that writes through a Sink can be followed by a chain of them, and any that reads
 * through a Source can be preceded by one. Work only ever joins work that the same streams reach,
 * so a still image's passes are never dragged into a video's. */
#ifndef COMPILE_FUSE_H
#define COMPILE_FUSE_H

#include "compile/compiler.h"

void fuse_passes(struct compiler *compiler);

#endif

/* Building a node's module, for `pinhole new` and `pinhole test`. */
#ifndef CLI_AUTHOR_MODULE_BUILD_H
#define CLI_AUTHOR_MODULE_BUILD_H

#include "base/error.h"

/* Compiles the folder's node.c, if it has one that is newer than its module. */
ph_status build_module(struct arena *arena, const char *folder);

#endif

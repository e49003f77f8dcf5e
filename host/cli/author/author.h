/* What `pinhole new` and `pinhole test` share. */
#ifndef CLI_AUTHOR_H
#define CLI_AUTHOR_H

#include "cli/io/data.h"

/* module_build.c: compiles the folder's node.c, if it has one that is newer than its module. */
ph_status build_module(struct arena *arena, const char *folder);

/* compare.c: reports the first number that is further than `tolerance` from what is expected.
 * An expected record need not have every field. */
ph_status compare_json(struct arena *arena, const cJSON *actual, const cJSON *expected,
                       double tolerance, const char *where);

#endif

/* A node's results against what its test expects. */
#ifndef CLI_AUTHOR_COMPARE_H
#define CLI_AUTHOR_COMPARE_H

#include "base/error.h"
#include "base/json.h"

/* Reports the first number that is further than `tolerance` from what is expected.
 * An expected record need not have every field. */
ph_status compare_json(struct arena *arena, const cJSON *actual, const cJSON *expected,
                       double tolerance, const char *where);

#endif

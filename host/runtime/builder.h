/* A live graph's thread, which does all that would stall a frame: building executors, and
 * destroying them. */
#ifndef RUNTIME_BUILDER_H
#define RUNTIME_BUILDER_H

#include "runtime/executor.h"

struct builder;

ph_status builder_create(struct builder **builder);
/* Waits for the build under way. NULL is allowed. */
void builder_destroy(struct builder *builder);

/* Takes an executor to build, and drops any earlier one. NULL only does the latter. */
void builder_post(struct builder *builder, struct executor *executor);
/* PH_BUSY while building, unless it `waits`. Then once the failure, or PH_OK and the executor;
 * after that, PH_OK and NULL. */
ph_status builder_collect(struct builder *builder, bool waits, struct executor **executor);
void builder_discard(struct builder *builder, struct executor *executor);

#endif

/* One frame: advancing state, choosing the stages that have to run, and queueing them. */
#ifndef RUNTIME_EXECUTOR_FRAME_H
#define RUNTIME_EXECUTOR_FRAME_H

#include "runtime/executor_data.h"

/* Queues the passes whose inputs changed, and counts them in `stats`. Only a module's
 * failure is PH_ERROR_INVALID. */
ph_status executor_run(struct executor *executor, const struct moment *moment,
                       ph_graph_stats *stats);
/* Once a profiled frame is done. `report` may be NULL. */
void executor_report_times(struct executor *executor, uint64_t frame,
                           void (*report)(void *, const ph_pass_time *), void *user);

#endif

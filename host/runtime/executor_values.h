/* An executor's settings: the values that come from the host. */
#ifndef RUNTIME_EXECUTOR_VALUES_H
#define RUNTIME_EXECUTOR_VALUES_H

#include "runtime/executor_data.h"

/* Writes a setting, and notes a change. */
void executor_set(struct executor *executor, const struct resource *setting, const double *numbers);
/* The same for an input of a network, which may be newer than the plan's. Does nothing if no pass
 * reads that input, or if `executor` is NULL. */
void executor_send(struct executor *executor, const struct terminal *input);
void executor_send_all(struct executor *executor, const struct network *network);
/* Notes the settings that the application reads back, which may change before it asks. */
void executor_note_submitted(struct executor *executor);

#endif

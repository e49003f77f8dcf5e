/* Queueing one pass of each kind. */
#ifndef RUNTIME_EXECUTOR_PASS_H
#define RUNTIME_EXECUTOR_PASS_H

#include "runtime/executor_data.h"

/* A module's own failure, in either of these, is PH_ERROR_INVALID. */
ph_status pass_prepare_function(struct executor *executor, const struct pass *pass);
ph_status pass_run(struct executor *executor, const struct pass *pass, int turn);

/* What a pass's C is handed for an operand whose bytes are at `data`. A value that it reads is
 * converted into `room`. */
ph_argument host_argument(const struct argument *operand, uint8_t *data, float *room);
/* Makes the message of a pass's C, unless it is NULL, an error of its node. */
ph_status pass_status(const struct pass *pass, const char *problem);

#endif

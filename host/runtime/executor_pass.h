/* Queueing one pass of each kind. */
#ifndef RUNTIME_EXECUTOR_PASS_H
#define RUNTIME_EXECUTOR_PASS_H

#include "runtime/executor_data.h"

/* Sets a kernel's arguments: all of them, or only new settings and memory that moves. */
ph_status pass_bind(struct executor *executor, const struct pass *pass, bool all);
/* A module's own failure, in either of these, is PH_ERROR_INVALID. */
ph_status pass_prepare_function(struct executor *executor, const struct pass *pass);
ph_status pass_run(struct executor *executor, const struct pass *pass, int turn);

#endif

/* Sets a kernel's arguments, which compile/signature.h lays out. */
#ifndef RUNTIME_EXECUTOR_ARGUMENTS_H
#define RUNTIME_EXECUTOR_ARGUMENTS_H

#include "runtime/executor_data.h"

/* Once: those that last as long as the plan. */
ph_status arguments_set(struct executor *executor, const struct pass *pass);
/* Before each launch: the rest. */
ph_status arguments_update(struct executor *executor, const struct pass *pass);

#endif

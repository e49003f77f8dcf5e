/* What a group does for one step. */
#ifndef NETWORK_LOWER_WRITE_STEP_H
#define NETWORK_LOWER_WRITE_STEP_H

#include "network/lower/kernel.h"

/* For the step's `group`. In a chain it loads no tensor until so many groups are done. */
void write_step(struct kernel *kernel, int awaited_groups);

#endif

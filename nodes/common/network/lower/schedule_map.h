/* Element-wise operations join the step that makes the last of their inputs, where they can. */
#ifndef NETWORK_LOWER_SCHEDULE_MAP_H
#define NETWORK_LOWER_SCHEDULE_MAP_H

#include "network/lower/values.h"

void schedule_map(struct schedule *schedule, const struct operation *map);

#endif

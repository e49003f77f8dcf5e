/* Operations that only move elements. Most become views, or further stores of earlier steps. */
#ifndef NETWORK_LOWER_SCHEDULE_MOVE_H
#define NETWORK_LOWER_SCHEDULE_MOVE_H

#include "network/lower/values.h"

void schedule_transpose(struct schedule *schedule, const struct operation *transpose);
void schedule_reshape(struct schedule *schedule, const struct operation *reshape);
void schedule_slice(struct schedule *schedule, const struct operation *slice);
/* The result goes where its value's view says, if that has a buffer already. */
void schedule_concat(struct schedule *schedule, const struct operation *concat);

#endif

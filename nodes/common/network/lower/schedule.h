/* Groups the operations that linked outputs need into steps. */
#ifndef NETWORK_LOWER_SCHEDULE_H
#define NETWORK_LOWER_SCHEDULE_H

#include "network/lower/lower.h"
#include "network/lower/step.h"

/* In the order in which they run. A step that stores nothing is not to be launched. */
step_list schedule_graph(struct arena *arena, const struct lowering_request *request);

#endif

/* Bringing a graph's plan up to date, and asking about it. */
#ifndef RUNTIME_GRAPH_PLAN_H
#define RUNTIME_GRAPH_PLAN_H

#include "runtime/graph.h"

ph_status graph_open_device(ph_graph *graph);
/* As planner_poll(), but it takes back a controller's value that cannot be planned. */
ph_status graph_poll(ph_graph *graph, enum poll_reason reason);
/* After a failure, takes back the values on trial that plans depend on, or else those that they
 * don't. False if there are none. */
bool graph_retreat(ph_graph *graph, bool replanning);
/* Makes `network`, which it takes, the graph's own, unless it needs a plan and none can be made. */
ph_status graph_replace_network(ph_graph *graph, struct network *network, bool needs_plan);

#endif

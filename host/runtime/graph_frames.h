/* Submitting frames, and waiting for them. */
#ifndef RUNTIME_GRAPH_FRAMES_H
#define RUNTIME_GRAPH_FRAMES_H

#include "runtime/graph.h"

/* Waits for all frames, without reporting their times, and lets go of their executors. */
void graph_end_frames(ph_graph *graph);

#endif

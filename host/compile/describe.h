/* A plan as text for people, as a Graphviz graph, as its OpenCL C, or as JSON. */
#ifndef COMPILE_DESCRIBE_H
#define COMPILE_DESCRIBE_H

#include "compile/plan.h"

/* The text lives in `arena`. */
const char *plan_describe(const struct plan *plan, ph_plan_style style, struct arena *arena);

#endif

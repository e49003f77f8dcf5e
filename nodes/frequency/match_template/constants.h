/* What the plan and the kernels must agree on. */
#ifndef NODES_MATCH_TEMPLATE_CONSTANTS_H
#define NODES_MATCH_TEMPLATE_CONSTANTS_H

#define WINDOW_RUN 8 /* windows for each work-item */

/* Places in `summary`. The weights add up to 0 but for rounding, which is their residue. */
enum { TEMPLATE_MEAN, TEMPLATE_RESIDUE, TEMPLATE_SPREAD, SUMMARY_PLACES };

#endif

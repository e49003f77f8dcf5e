/* Plans the passes of morphology.cl. */
#ifndef NODES_MORPHOLOGY_H
#define NODES_MORPHOLOGY_H

#include "filter/separable.h"

#include <string.h>

/* Repeating the edge adds no value that the neighbourhood lacks, so it ignores the outside. */
enum { BORDER_REPLICATE = 1 };

/* Erodes or dilates as the node's `radius`, `shape` and `iterations` say. */
static inline void plan_extreme(ph_node *node, ph_resource *input, ph_resource *output,
                                enum reduction reduction)
{
    const ph_shape shape = ph_shape_of(node, "input");
    struct separable step = {.output = input, .border = ph_constant_int(node, BORDER_REPLICATE)};
    for (int left = ph_int(node, "iterations"); left > 0; left--) {
        step.input = step.output;
        step.output = left == 1 ? output : ph_scratch(node, "step", shape);
        if (strcmp(ph_text(node, "shape"), "rect") == 0)
            plan_box(node, step, reduction);
        else
            ph_launch(node, &(ph_kernel_pass){
                                .kernel = "filter_shape",
                                .grid = {shape.width, shape.height},
                                .bind = {{"input", step.input},
                                         {"output", step.output},
                                         {"reduction", ph_constant_int(node, (int32_t)reduction)}},
                            });
    }
}

#endif

/* Plans the passes of morphology.cl. */
#ifndef NODES_MORPHOLOGY_H
#define NODES_MORPHOLOGY_H

#include "separable.h"

#include <string.h>

/* Repeating the edge adds no value that the neighbourhood lacks, so it ignores the outside. */
enum { BORDER_REPLICATE = 1 };

static inline void plan_morphology(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    struct separable step = {
        .output = ph_pin(node, "input"),
        .sigma = ph_constant_float(node, 0),
        .border = ph_constant_int(node, BORDER_REPLICATE),
        .between = shape.format,
    };
    for (int left = ph_int(node, "iterations"); left > 0; left--) {
        step.input = step.output;
        step.output = left == 1 ? ph_pin(node, "output") : ph_scratch(node, "step", shape);
        if (strcmp(ph_text(node, "shape"), "rect") == 0)
            plan_separable(node, &step);
        else
            ph_launch(node, &(ph_kernel_pass){
                                .kernel = "filter_shape",
                                .grid = {shape.width, shape.height},
                                .bind = {{"input", step.input}, {"output", step.output}},
                            });
    }
}

#endif

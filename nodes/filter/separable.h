/* Plans the two passes of separable.cl. */
#ifndef NODES_SEPARABLE_H
#define NODES_SEPARABLE_H

#include <pinhole/node.h>

/* As in separable.cl. */
enum { ROW_GROUP = 64, RUN = 4 };

struct separable {
    ph_resource *input, *output;
    ph_resource *sigma, *border;
    ph_format between; /* the passes */
};

static inline void plan_separable(ph_node *node, const struct separable *filter)
{
    const ph_shape size = ph_shape_of(node, "input");
    ph_scratch(node, "rows", ph_image(filter->between, size.width, size.height));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "filter_rows",
                        .grid = {ph_pieces(size.width, RUN), size.height},
                        .group = {ROW_GROUP, 1},
                        .bind = {{"input", filter->input},
                                 {"sigma", filter->sigma},
                                 {"border", filter->border}},
                    });
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "filter_columns",
                        .grid = {size.width, ph_pieces(size.height, RUN)},
                        .bind = {{"output", filter->output},
                                 {"sigma", filter->sigma},
                                 {"border", filter->border}},
                    });
}

/* The rows' sums are kept finer than the image, so that the result is rounded only once. */
static inline void plan_weighted_sum(ph_node *node, ph_resource *sigma)
{
    ph_format between = PH_FORMAT_RGBA32F;
    switch (ph_shape_of(node, "input").format) {
    case PH_FORMAT_R8: between = PH_FORMAT_R16; break;
    case PH_FORMAT_RGBA8: between = PH_FORMAT_RGBA16; break;
    case PH_FORMAT_R16:
    case PH_FORMAT_R32F: between = PH_FORMAT_R32F; break;
    case PH_FORMAT_RG32F: between = PH_FORMAT_RG32F; break;
    default: break;
    }
    plan_separable(node, &(struct separable){ph_pin(node, "input"), ph_pin(node, "output"), sigma,
                                             ph_pin(node, "border"), between});
}

#endif

/* Plans the kernel of kernels/pyramid.cl. */
#ifndef NODES_PYRAMID_H
#define NODES_PYRAMID_H

#include <pinhole/node.h>

/* The shape of the next level: half as large, rounded up. */
static inline ph_shape pyramid_coarser(ph_shape finer)
{
    return ph_image(finer.format, ph_pieces(finer.width, 2), ph_pieces(finer.height, 2));
}

/* Fills `coarser`, whose shape is `size`, from `finer`. */
static inline void plan_pyramid_down(ph_node *node, ph_resource *finer, ph_resource *coarser,
                                     ph_shape size)
{
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "pyramid_down",
                        .grid = {ph_pieces(size.width, 4), size.height},
                        .group = {32, 4},
                        .bind = {{"finer", finer}, {"coarser", coarser}},
                    });
}

#endif

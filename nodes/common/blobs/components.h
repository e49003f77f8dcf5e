/* Plans the passes of kernels/union_find.cl. */
#ifndef NODES_COMPONENTS_H
#define NODES_COMPONENTS_H

#include "blobs/component_constants.h"

#include <pinhole/node.h>
#include <stdbool.h>

/* The shape of a mask with one bit for each pixel of an image. */
static inline ph_shape bits_for(ph_shape image)
{
    return ph_image(PH_FORMAT_R32I, ph_pieces(image.width, 32), image.height);
}

struct components {
    ph_shape shape;     /* from bits_for() */
    ph_resource *bits;  /* the mask */
    ph_resource *seeds; /* optional: some of its pixels, in the same shape */
    bool has_diagonals; /* 8 neighbours, not 4 */
};

/* Returns the scratch "parents". */
static inline ph_resource *plan_components(ph_node *node, const struct components *mask)
{
    const ph_shape shape = mask->shape;
    ph_resource *has_diagonals = ph_constant_int(node, mask->has_diagonals);
    ph_resource *parents = ph_scratch(
        node, "parents", ph_array(shape.width * shape.height, RUNS_IN_WORD * sizeof(int32_t)));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "join_tiles",
                        .grid = {4 * shape.width, shape.height},
                        .group = {4 * COMPONENT_TILE_WORDS, COMPONENT_TILE_ROWS},
                        .bind = {{"bits", mask->bits},
                                 {"seeds", mask->seeds ? mask->seeds : mask->bits},
                                 {"has_seeds", ph_constant_int(node, mask->seeds != NULL)},
                                 {"has_diagonals", has_diagonals}},
                    });
    const int32_t longest = 32 * shape.width > shape.height ? 32 * shape.width : shape.height;
    const int32_t seams =
        (shape.height - 1) / COMPONENT_TILE_ROWS + (shape.width - 1) / COMPONENT_TILE_WORDS;
    if (seams == 0)
        return parents;
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "join_seams",
                        .grid = {longest, seams},
                        .group = {256, 1},
                        .bind = {{"bits", mask->bits}, {"has_diagonals", has_diagonals}},
                    });
    return parents;
}

#endif

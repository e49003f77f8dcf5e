/* Plans corners.cl, for any node whose kernel.cl includes it. */
#ifndef NODES_CORNERS_H
#define NODES_CORNERS_H

#include "features/corner_constants.h"
#include "plan.h"
#include "scan.h"
#include "top_k.h"

struct corner_search {
    ph_shape size;
    ph_resource *input; /* grey */
    ph_resource *mask;  /* r8, or an unlinked pin */
    ph_resource *quality, *min_distance, *harris, *harris_k;
    int32_t block_size; /* odd, and at most 11 */
    ph_resource *avoid; /* a list with x and y; corners keep min_distance from these too */
    int32_t avoid_capacity;
    ph_resource *corners; /* the list of keypoints to write */
    int32_t max_count;    /* its capacity */
};

static inline void plan_corners(ph_node *node, const struct corner_search *search)
{
    define_number(node, "CORNER_BLOCK", search->block_size);
    const ph_shape size = search->size;
    const struct top_k ranking = begin_top_k(node, size.width * size.height, 1);
    ph_clear(node, ph_scratch(node, "peak", ph_array(1, sizeof(float))));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "find_corners",
                        .grid = {ph_pieces(size.width, CORNER_TILE_WIDTH) * CORNER_GROUP,
                                 ph_pieces(size.height, CORNER_TILE_HEIGHT)},
                        .group = {CORNER_GROUP, 1},
                        .bind = {{"input", search->input},
                                 {"mask", search->mask},
                                 {"quality", search->quality},
                                 {"harris", search->harris},
                                 {"harris_k", search->harris_k}},
                    });
    /* All are ranked, since the weakest may be the only one in its part of the picture. */
    finish_top_k(node, &ranking, ranking.room);

    const double sides[] = {size.width, size.height};
    ph_scratch(node, "taken",
               ph_array(search->max_count + search->avoid_capacity, sizeof(TakenPoint)));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "space_corners",
                        .grid = {SCAN_GROUP},
                        .bind = {{"quality", search->quality},
                                 {"min_distance", search->min_distance},
                                 {"size", ph_constant(node, PH_TYPE_VEC2, sides)},
                                 {"avoid", search->avoid},
                                 {"corners", search->corners}},
                    });
}

#endif

/* Plans lucas_kanade.cl, for a node with the inputs that its kernel names. */
#ifndef NODES_LUCAS_KANADE_H
#define NODES_LUCAS_KANADE_H

#include "geometry/pyramid.h"
#include "motion/constants.h"

/* The image, and as many levels above it as the input "levels" allows. */
enum { MAX_IMAGES = 9 };

struct point_search {
    ph_resource *const *earlier, *const *later; /* pyramids, the finest level first */
    ph_resource *from, *guesses;                /* lists with x and y */
    ph_resource *to;                            /* the list of flow_point to write */
    int32_t capacity;
};

static inline void plan_lucas_kanade(ph_node *node, const struct point_search *search)
{
    enum { MOST_GROUPS = 4096 };
    const int32_t groups = search->capacity < MOST_GROUPS ? search->capacity : MOST_GROUPS;
    for (int32_t level = ph_int(node, "levels"); level >= 0; level--)
        ph_launch(node, &(ph_kernel_pass){
                            .kernel = "follow_points",
                            .grid = {groups * WINDOW_COLUMNS, WINDOW_ROWS},
                            .group = {WINDOW_COLUMNS, WINDOW_ROWS},
                            .bind = {{"earlier", search->earlier[level]},
                                     {"later", search->later[level]},
                                     {"from", search->from},
                                     {"guesses", search->guesses},
                                     {"to", search->to},
                                     {"level", ph_constant_int(node, level)}},
                        });
}

#endif

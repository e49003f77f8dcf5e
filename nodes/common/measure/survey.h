/* Plans the kernels that follow kernels/survey.cl, over the pin "input". */
#ifndef NODES_SURVEY_H
#define NODES_SURVEY_H

#include "measure/constants.h"

#include <pinhole/node.h>

static inline ph_kernel_pass survey_pass(ph_node *node, const char *kernel)
{
    const ph_shape size = ph_shape_of(node, "input");
    return (ph_kernel_pass){
        .kernel = kernel,
        .grid = {ph_pieces(size.width, 4 * SURVEY_COLUMNS) * SURVEY_GROUP,
                 ph_pieces(size.height, SURVEY_GROUP / SURVEY_COLUMNS * SURVEY_STEPS)},
        .group = {SURVEY_GROUP, 1},
    };
}

static inline void plan_survey(ph_node *node, const char *kernel)
{
    const ph_kernel_pass pass = survey_pass(node, kernel);
    ph_launch(node, &pass);
}

/* `measure` leaves `size` bytes for each tile in "tiles". Then `finish`, which is one work-group,
 * combines `tile_count` of them. */
static inline void plan_reduction(ph_node *node, const char *measure, size_t size,
                                  const char *finish)
{
    const ph_kernel_pass pass = survey_pass(node, measure);
    const int32_t count = pass.grid[0] / SURVEY_GROUP * pass.grid[1];
    ph_scratch(node, "tiles", ph_array(count, size));
    ph_launch(node, &pass);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = finish,
                        .grid = {SURVEY_GROUP},
                        .bind = {{"tile_count", ph_constant_int(node, count)}},
                    });
}

/* Fills "counts" with histogram.cl's count of each level, within the pin "mask". */
static inline void plan_level_counts(ph_node *node)
{
    ph_clear(node, ph_scratch(node, "counts", ph_array(LEVELS, sizeof(int32_t))));
    plan_survey(node, "count_levels");
}

#endif

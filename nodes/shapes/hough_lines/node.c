#include "blobs/mask.h"
#include "constants.h"
#include "shapes/voting.h"
#include "top_k.h"

#include <math.h>

/* Declares "normals": each angle's cosine and sine, times `scale`. The angles are summed as floats,
 * as OpenCV sums them, so that a pixel between two lines votes for the same one. */
static void declare_normals(ph_node *node, int32_t angles, float scale)
{
    const float step = (float)(ph_numbers(node, "angle_step")[0] * acos(-1) / 180);
    float(*normals)[2] = ph_allocate(node, angles * sizeof(*normals));
    float angle = 0;
    for (int32_t i = 0; i < angles; i++) {
        normals[i][0] = (float)(cos((double)angle) * scale);
        normals[i][1] = (float)(sin((double)angle) * scale);
        angle += step;
    }
    ph_table(node, "normals", normals, angles * sizeof(*normals));
}

static void plan_lines(ph_node *node, ph_shape size, int32_t angles)
{
    const int32_t max_count = ph_int(node, "max_count");
    const double step = ph_numbers(node, "distance_step")[0];
    const int32_t distances = (int32_t)(hypot(size.width, size.height) / step) + 4;
    declare_normals(node, angles, 1 / (float)step);
    const ph_binding width = {"width", ph_constant_int(node, size.width)};
    plan_edge_list(node, "gather_edges");
    ph_scratch(node, "votes", ph_image(PH_FORMAT_R32I, distances, angles));
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "vote",
                        .grid = {ph_pieces(distances, BALLOT) * VOTING_GROUP, angles},
                        .group = {VOTING_GROUP, 1},
                        .bind = {width},
                    });
    const struct top_k ranking = begin_top_k(node, ph_pieces(distances, 2) * angles, 1);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "find_peaks", .grid = {distances, angles}, .bind = {width}});
    finish_top_k(node, &ranking, max_count);
    ph_launch(node,
              &(ph_kernel_pass){.kernel = "list_lines", .grid = {max_count}, .bind = {width}});
}

/* See bands.cl. */
static ph_shape windows_for(int32_t pixels, int32_t steps)
{
    return ph_image(PH_FORMAT_RG32F, 2 * ph_pieces(pixels + 2 * RIM, 32), steps + STRIDE);
}

static void plan_segments(ph_node *node, ph_shape size, int32_t angles)
{
    const int32_t max_count = ph_int(node, "max_count");
    const int32_t bands = size.width + size.height + 2;
    const int32_t side = size.width > size.height ? size.width : size.height;
    const int32_t words = ph_pieces(bands, 32);
    const int32_t section_steps = ph_pieces(side, MOST_SECTIONS * 4 * STRIDE) * 4 * STRIDE;
    const ph_binding word_count = {"words", ph_constant_int(node, words)};
    const ph_binding section = {"section_steps", ph_constant_int(node, section_steps)};
    declare_normals(node, angles, 1);
    ph_scratch(node, "row_windows", windows_for(size.width, size.height));
    ph_scratch(node, "column_windows", windows_for(size.height, size.width));
    ph_scratch(node, "promises", ph_array(angles * MOST_SECTIONS * words, sizeof(uint32_t)));
    ph_scratch(node, "owners", ph_image(PH_FORMAT_R32I, size.width, size.height));
    ph_scratch(node, "bids", ph_image(PH_FORMAT_R32I, bands, angles));
    const ph_shape longest = windows_for(side, side);
    ph_launch(node, &(ph_kernel_pass){.kernel = "cut_windows",
                                      .grid = {longest.height, longest.width / 2}});
    ph_launch(node, &(ph_kernel_pass){.kernel = "screen",
                                      .grid = {words, ph_pieces(side, section_steps), angles},
                                      .group = {64, 1, 1},
                                      .bind = {word_count, section}});
    ph_launch(node, &(ph_kernel_pass){.kernel = "bid",
                                      .grid = {bands, angles},
                                      .group = {64, 1},
                                      .bind = {word_count, section}});

    ph_scratch(node, "ends", ph_image(PH_FORMAT_R32I, size.width, size.height));
    const struct top_k ranking = begin_top_k(node, size.width * size.height / 2, 1);
    ph_launch(node,
              &(ph_kernel_pass){.kernel = "collect", .grid = {bands, angles}, .group = {64, 1}});
    finish_top_k(node, &ranking, max_count);
    ph_launch(node, &(ph_kernel_pass){.kernel = "list_segments", .grid = {max_count}});
}

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int32_t angles = (int32_t)lround(180 / ph_numbers(node, "angle_step")[0]);
    plan_mask(node);
    if (ph_is_linked(node, "lines"))
        plan_lines(node, size, angles);
    if (ph_is_linked(node, "segments"))
        plan_segments(node, size, angles);
}

PH_MODULE(.plan = plan)

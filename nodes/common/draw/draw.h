/* Plans the passes of kernels/draw.cl. Most nodes need only plan_drawing(). */
#ifndef NODES_DRAW_H
#define NODES_DRAW_H

#include "draw/constants.h"

#include <pinhole/node.h>

enum { STROKES_IN_WORD = 32 };

/* Declares the list "strokes", for the node's own kernels to fill. */
static inline ph_resource *plan_stroke_list(ph_node *node, int32_t capacity)
{
    return ph_scratch(node, "strokes", ph_list("stroke", capacity));
}

/* Declares it, and launches `pass` to fill it. Its grid is one row, and may be shorter than the
 * list. */
static inline void plan_listing(ph_node *node, ph_kernel_pass pass, int32_t capacity)
{
    enum { MOST_ITEMS = 65536 };
    plan_stroke_list(node, capacity);
    pass.grid[0] = capacity < MOST_ITEMS ? capacity : MOST_ITEMS;
    ph_launch(node, &pass);
}

/* Sorts that list into "bands", and launches `pass` with a work-group for each tile. */
static inline void plan_tiles(ph_node *node, ph_kernel_pass pass, int32_t capacity, ph_shape size)
{
    enum { BIN_GROUP = 32, MOST_WORDS_AT_ONCE = 1024 };
    const int32_t columns = ph_pieces(size.width, DRAW_TILE);
    const int32_t bands = columns + ph_pieces(size.height, DRAW_TILE);
    const int32_t words = ph_pieces(capacity, STROKES_IN_WORD);
    if (words > 1) {
        ph_scratch(node, "bands", ph_array(bands, words * sizeof(uint32_t)));
        ph_launch(node,
                  &(ph_kernel_pass){
                      .kernel = "bin_strokes",
                      .grid = {bands, words < MOST_WORDS_AT_ONCE ? words : MOST_WORDS_AT_ONCE},
                      .group = {BIN_GROUP, 1},
                      .bind = {{"columns", ph_constant_int(node, columns)},
                               {"band_count", ph_constant_int(node, bands)}},
                  });
    } else {
        /* So few strokes are not worth a launch: each tile tries them all. */
        ph_table(node, "bands", &(uint32_t){0}, sizeof(uint32_t));
    }
    pass.grid[0] = ph_pieces(size.width, 4);
    pass.grid[1] = size.height;
    pass.group[0] = DRAW_TILE / 4;
    pass.group[1] = DRAW_TILE;
    ph_launch(node, &pass);
}

/* Draws that list over `input` into `output`, which are both of this size. */
static inline void plan_strokes_over(ph_node *node, int32_t capacity, ph_resource *input,
                                     ph_resource *output, ph_shape size)
{
    const ph_kernel_pass pass = {.kernel = "draw_strokes",
                                 .bind = {{"input", input}, {"output", output}}};
    plan_tiles(node, pass, capacity, size);
}

/* Launches `kernel`, which writes up to `capacity` strokes, and draws them over the pin "input"
 * into the pin "output". */
static inline void plan_drawing(ph_node *node, const char *kernel, int32_t capacity)
{
    plan_listing(node, (ph_kernel_pass){.kernel = kernel}, capacity);
    plan_strokes_over(node, capacity, ph_pin(node, "input"), ph_pin(node, "output"),
                      ph_shape_of(node, "input"));
}

#endif

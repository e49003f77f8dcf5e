/* Turns text into the pieces of a label. */
#ifndef NODES_DRAW_TEXT_TYPESET_H
#define NODES_DRAW_TEXT_TYPESET_H

#include "constants.h"

#include <pinhole/node.h>

struct lettering {
    Piece pieces[PIECE_COUNT];
    uint8_t *ink;
    size_t ink_bytes; /* never 0 */
};

/* The least box around both. An empty one adds nothing. */
Box join_boxes(Box a, Box b);

/* The first "{}" of `text` stands for a number. `font` is a file or a fontconfig pattern, and
 * `size` is the em in pixels. Each line has its left end at x = 0. Fails the node if it cannot. */
struct lettering typeset(ph_node *node, const char *text, const char *font, int32_t size);

#endif

/* Turns text into coverage, with FreeType and fontconfig. */
#ifndef NODES_TYPESET_H
#define NODES_TYPESET_H

#include <pinhole/node.h>

/* Pixels; `right` and `bottom` are just outside. */
struct box {
    int32_t left, top, right, bottom;
};

struct piece {
    const char *text; /* UTF-8 */
    int32_t length;   /* bytes */
    int32_t x, y;     /* the pen, on the baseline; typesetting moves it to the end */
    struct box box;   /* of the ink; all 0 if there is none */
    uint8_t *ink;     /* a byte for each pixel of the box */
};

static inline size_t box_area(struct box box)
{
    return (size_t)(box.right - box.left) * (box.bottom - box.top);
}

/* The least box around both. An empty one adds nothing. */
struct box join_boxes(struct box a, struct box b);

/* Sets each piece's box and ink. `font` is a file or a fontconfig pattern, and `size` is the em in
 * pixels. A new line starts at x = 0. Fails the node if it cannot. */
void typeset(ph_node *node, const char *font, int32_t size, struct piece *pieces, int count);

#endif

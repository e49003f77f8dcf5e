/* From the characters of a line to its glyphs, by Raqm: direction, joining, marks and kerning. */
#ifndef NODES_TEXT_SHAPING_H
#define NODES_TEXT_SHAPING_H

#include "fonts.h"

#include <pinhole/node.h>

/* How glyphs are measured, and so how they must be drawn. */
#define GLYPH_LOADING (FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT)

/* Lengths are in whole pixels, which keeps the letters sharp. */
struct glyph {
    FT_Face face;
    uint32_t index;   /* in the face */
    size_t character; /* the first that it shows, counted within the line */
    int32_t x, y;     /* from the pen, right and down */
    int32_t advance;
};

struct glyphs {
    struct glyph *items; /* from left to right */
    size_t count;
};

/* FreeType measures in 64ths of a pixel. */
static inline int32_t to_pixels(FT_Pos length)
{
    return (int32_t)FT_MulDiv(length, 1, 64);
}

/* The line's first letter sets its direction. `items` is NULL if the line cannot be shaped. */
struct glyphs shape_line(ph_node *node, struct fonts *fonts, const uint32_t *characters,
                         size_t count);

#endif

/* The font that was asked for, and the system's others for the characters that it lacks. */
#ifndef NODES_TEXT_FONTS_H
#define NODES_TEXT_FONTS_H

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <stdbool.h>
#include <stdint.h>

struct fonts {
    FT_Library library;
    FT_Face chosen;
    int32_t size;
    FcPattern *wanted;
    /* Listed only when they are needed: the nearest to `wanted` first, and a face for each. */
    FcConfig *config;
    FcFontSet *installed;
    FT_Face *faces;
};

/* Takes the font in `file`, or if there is none by `name`: a file too, or a fontconfig pattern.
 * `size` is the em in pixels. Call close_fonts() even if this fails. */
bool open_fonts(struct fonts *fonts, const char *file, const char *name, int32_t size);

/* The first face that has all of these characters, or NULL. It lasts until close_fonts(). */
FT_Face face_with(struct fonts *fonts, const uint32_t *characters, size_t count);

void close_fonts(struct fonts *fonts);

#endif

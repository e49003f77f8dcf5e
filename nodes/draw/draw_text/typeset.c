#include "typeset.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <stdbool.h>
#include <string.h>

/* FreeType measures in 64ths of a pixel. */
enum { SUBPIXELS = 64, LONGEST_SIDE = 16384 };

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static int32_t to_pixels(FT_Pos length)
{
    return (int32_t)FT_MulDiv(length, 1, SUBPIXELS);
}

struct box join_boxes(struct box a, struct box b)
{
    if (b.left == b.right)
        return a;
    if (a.left == a.right)
        return b;
    return (struct box){least(a.left, b.left), least(a.top, b.top), most(a.right, b.right),
                        most(a.bottom, b.bottom)};
}

/* fontconfig answers with its nearest font, so this fails only on a system that has none. */
static FT_Face open_system_font(FT_Library library, const char *name)
{
    FT_Face face = NULL;
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)name);
    FcPattern *found = NULL;
    if (config && wanted) {
        FcResult result = FcResultNoMatch;
        FcPatternAddBool(wanted, FC_OUTLINE, FcTrue);
        FcConfigSubstitute(config, wanted, FcMatchPattern);
        FcDefaultSubstitute(wanted);
        found = FcFontMatch(config, wanted, &result);
    }
    FcChar8 *path = NULL;
    int index = 0;
    if (found && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(found, FC_INDEX, 0, &index);
        FT_New_Face(library, (const char *)path, index, &face);
    }
    if (found)
        FcPatternDestroy(found);
    if (wanted)
        FcPatternDestroy(wanted);
    if (config)
        FcConfigDestroy(config);
    return face;
}

static bool is_path(const char *font)
{
    return strpbrk(font, "/\\") || strstr(font, ".ttf") || strstr(font, ".otf");
}

/* Grows the piece's box or, once it has ink, adds the glyph to that. */
static void add_glyph(struct piece *piece, FT_GlyphSlot glyph)
{
    const FT_Bitmap *bitmap = &glyph->bitmap;
    const int32_t left = piece->x + glyph->bitmap_left;
    const int32_t top = piece->y - glyph->bitmap_top;
    const int32_t width = (int32_t)bitmap->width;
    const int32_t height = (int32_t)bitmap->rows;
    if (!width || !height || bitmap->pixel_mode != FT_PIXEL_MODE_GRAY)
        return;
    piece->box = join_boxes(piece->box, (struct box){left, top, left + width, top + height});
    for (int32_t y = 0; piece->ink && y < height; y++) {
        const ptrdiff_t row = top + y - piece->box.top;
        uint8_t *to =
            piece->ink + row * (piece->box.right - piece->box.left) + (left - piece->box.left);
        const uint8_t *from = bitmap->buffer + (ptrdiff_t)y * bitmap->pitch;
        for (int32_t x = 0; x < width; x++)
            to[x] = (uint8_t)least(to[x] + from[x], UINT8_MAX);
    }
}

/* False if the text runs too far. */
static bool walk(FT_Face face, struct piece *piece)
{
    FT_UInt previous = 0;
    for (int32_t at = 0; at < piece->length;) {
        FcChar32 character = 0;
        at += most(FcUtf8ToUcs4((const FcChar8 *)piece->text + at, &character, piece->length - at),
                   1);
        const FT_UInt glyph = FT_Get_Char_Index(face, character);
        FT_Vector kerning = {0};
        FT_Get_Kerning(face, previous, glyph, FT_KERNING_DEFAULT, &kerning);
        previous = glyph;
        if (character == '\n') {
            piece->x = 0;
            piece->y += to_pixels(face->size->metrics.height);
        } else if (!FT_Load_Glyph(face, glyph,
                                  FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT)) {
            piece->x += to_pixels(kerning.x);
            add_glyph(piece, face->glyph);
            piece->x += to_pixels(face->glyph->advance.x);
        }
        if (piece->box.right - piece->box.left > LONGEST_SIDE ||
            piece->box.bottom - piece->box.top > LONGEST_SIDE ||
            most(piece->x, piece->y) > LONGEST_SIDE)
            return false;
    }
    return true;
}

/* Once to measure, and once to draw. */
static bool set_piece(ph_node *node, FT_Face face, struct piece *piece)
{
    struct piece measured = *piece;
    if (!walk(face, &measured))
        return false;
    piece->box = measured.box;
    piece->ink = ph_allocate(node, box_area(piece->box));
    return walk(face, piece);
}

void typeset(ph_node *node, const char *font, int32_t size, struct piece *pieces, int count)
{
    FT_Library library = NULL;
    FT_Face face = NULL;
    if (FT_Init_FreeType(&library))
        ph_fail(node, "FreeType did not start");
    if (is_path(font))
        FT_New_Face(library, font, 0, &face);
    else
        face = open_system_font(library, font);
    const bool has_font = face && FT_IS_SCALABLE(face) && !FT_Set_Pixel_Sizes(face, 0, size);
    bool fits = true;
    for (int i = 0; has_font && fits && i < count; i++)
        fits = set_piece(node, face, &pieces[i]);

    /* This frees the face too, and must come first because failing does not return. */
    FT_Done_FreeType(library);
    if (!has_font)
        ph_fail(node, "cannot load the font \"%s\"; set \"font\" to a TrueType or OpenType file",
                font);
    if (!fits)
        ph_fail(node, "the text is over %d pixels long or high; shorten it, or lower \"size\"",
                LONGEST_SIDE);
}

#include "shaping.h"

#include <hb.h>
#include <raqm.h>

static hb_unicode_general_category_t category_of(uint32_t character)
{
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
}

/* A mark, or an unseen control such as a joiner, acts only within the font of its letter. */
static bool belongs_to_letter(uint32_t character)
{
    const hb_unicode_general_category_t category = category_of(character);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_FORMAT;
}

/* For a letter and what belongs to it. What no font has shows as the chosen font's empty box. */
static FT_Face face_for_letter(struct fonts *fonts, const uint32_t *characters, size_t count)
{
    size_t seen = 1;
    while (seen < count && category_of(characters[seen]) != HB_UNICODE_GENERAL_CATEGORY_FORMAT)
        seen++;
    FT_Face face = face_with(fonts, characters, seen);
    if (!face)
        face = face_with(fonts, characters, 1);
    return face ? face : fonts->chosen;
}

static bool set_faces(raqm_t *layout, struct fonts *fonts, const uint32_t *characters, size_t count)
{
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && belongs_to_letter(characters[end]))
            end++;
        FT_Face face = face_for_letter(fonts, characters + start, end - start);
        if (!raqm_set_freetype_face_range(layout, face, start, end - start))
            return false;
    }
    return true;
}

struct line {
    uint32_t *characters;
    size_t *origins; /* of each, among those that were given */
    size_t count;
};

/* A non-joiner after each f keeps ligatures of style, such as "fi", from forming. Turning the
 * font's feature off would do the same, but raqm 0.7 leaks every feature that it is given. */
static struct line without_ligatures(ph_node *node, const uint32_t *characters, size_t count)
{
    enum { NON_JOINER = 0x200C };
    struct line line = {ph_allocate(node, 2 * count * sizeof(*line.characters)),
                        ph_allocate(node, 2 * count * sizeof(*line.origins)), 0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && characters[i - 1] == 'f' && !belongs_to_letter(characters[i])) {
            line.origins[line.count] = i - 1;
            line.characters[line.count++] = NON_JOINER;
        }
        line.origins[line.count] = i;
        line.characters[line.count++] = characters[i];
    }
    return line;
}

static struct glyphs copy_glyphs(ph_node *node, raqm_t *layout, const struct line *line)
{
    struct glyphs glyphs = {0};
    const raqm_glyph_t *shaped = raqm_get_glyphs(layout, &glyphs.count);
    glyphs.items = ph_allocate(node, glyphs.count * sizeof(*glyphs.items));
    for (size_t i = 0; i < glyphs.count; i++)
        glyphs.items[i] = (struct glyph){
            .face = shaped[i].ftface,
            .index = shaped[i].index,
            .character = line->origins[shaped[i].cluster],
            .x = to_pixels(shaped[i].x_offset),
            .y = -to_pixels(shaped[i].y_offset),
            .advance = to_pixels(shaped[i].x_advance),
        };
    return glyphs;
}

struct glyphs shape_line(ph_node *node, struct fonts *fonts, const uint32_t *characters,
                         size_t count)
{
    struct glyphs glyphs = {0};
    const struct line line = without_ligatures(node, characters, count);
    raqm_t *layout = raqm_create();
    if (layout && raqm_set_text(layout, line.characters, line.count) &&
        set_faces(layout, fonts, line.characters, line.count) &&
        raqm_set_freetype_load_flags(layout, GLYPH_LOADING) && raqm_layout(layout))
        glyphs = copy_glyphs(node, layout, &line);
    raqm_destroy(layout);
    return glyphs;
}

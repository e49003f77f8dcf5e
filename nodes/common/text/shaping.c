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

static struct glyphs copy_glyphs(ph_node *node, raqm_t *layout)
{
    struct glyphs glyphs = {0};
    const raqm_glyph_t *shaped = raqm_get_glyphs(layout, &glyphs.count);
    glyphs.items = ph_allocate(node, glyphs.count * sizeof(*glyphs.items));
    for (size_t i = 0; i < glyphs.count; i++)
        glyphs.items[i] = (struct glyph){
            .face = shaped[i].ftface,
            .index = shaped[i].index,
            .character = shaped[i].cluster,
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
    raqm_t *layout = raqm_create();
    /* Ligatures of style, such as "fi", are off; those that a script needs are another feature. */
    if (layout && raqm_set_text(layout, characters, count) &&
        set_faces(layout, fonts, characters, count) &&
        raqm_set_freetype_load_flags(layout, GLYPH_LOADING) &&
        raqm_add_font_feature(layout, "-liga", -1) && raqm_layout(layout))
        glyphs = copy_glyphs(node, layout);
    raqm_destroy(layout);
    return glyphs;
}

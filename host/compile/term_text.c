#include "compile/term_text.h"

#include "compile/literal.h"

static const char *operation_text(struct arena *arena, const struct term *term)
{
    const bool is_whole = term_has_whole_operands(term);
    const char *pattern =
        is_whole ? term->operation->on_device_if_whole : term->operation->on_device;
    struct text text = {.arena = arena};
    for (int i = 0; i < term->operation->operand_count; i++) {
        const struct term *operand = term->operands[i];
        const char *gap = strstr(pattern, "%s");
        text_add(&text, "%.*s%s%s", (int)(gap - pattern), pattern,
                 operand->is_whole && !is_whole ? "(float)" : "", operand->spelling);
        pattern = gap + strlen("%s");
    }
    text_add(&text, "%s", pattern);
    return text.data;
}

static const char *literal_text(struct arena *arena, const struct term *term)
{
    /* C has no literal for the least int. */
    if (term->is_whole && term->value == INT32_MIN)
        return "INT_MIN";
    return literal(arena, term->is_whole ? PH_TYPE_INT : PH_TYPE_FLOAT, &term->value);
}

void declare_terms(struct text *text, const term_list *terms)
{
    struct arena *arena = text->arena;
    int count = 0;
    EACH (term, *terms) {
        if (term->kind == TERM_LITERAL)
            term->spelling = literal_text(arena, term);
        if (!term->is_on_device)
            continue;
        const char *value = term->operation ? operation_text(arena, term)
                            : term->code    ? term->code
                                            : term->spelling;
        term->spelling = arena_format(arena, "term%d", count++);
        text_add(text, term->is_whole ? " const int %s = %s;" : " const float %s = ph_finite(%s);",
                 term->spelling, value);
    }
}

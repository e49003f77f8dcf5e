#include "formula/quantity.h"

const char *component_suffix(struct arena *arena, ph_type type, int component)
{
    if (type_numbers(type) == 1)
        return "";
    return arena_format(arena, type == PH_TYPE_MAT3 ? ".at[%d]" : ".s%d", component);
}

struct quantity quantity_of_leaves(struct sheet *sheet, ph_type type, struct term model)
{
    struct quantity quantity = {type_numbers(type), .is_color = type == PH_TYPE_COLOR};
    model.is_whole = type_is_whole(type);
    for (int i = 0; i < quantity.count; i++) {
        quantity.at[i] = term_add(sheet, model);
        quantity.at[i]->component = i;
        if (model.code)
            quantity.at[i]->code = arena_format(sheet->arena, "%s%s", model.code,
                                                component_suffix(sheet->arena, type, i));
    }
    return quantity;
}

ph_type quantity_type(const struct quantity *quantity)
{
    switch (quantity->count) {
    case 1: return PH_TYPE_FLOAT;
    case 2: return PH_TYPE_VEC2;
    case 3: return PH_TYPE_COLOR;
    case 4: return quantity->is_color ? PH_TYPE_COLOR : PH_TYPE_VEC4;
    default: return PH_TYPE_MAT3;
    }
}

const char *quantity_phrase(const struct quantity *quantity)
{
    return quantity->count == 1   ? "a number"
           : quantity->count == 3 ? "a vec3"
                                  : type_phrase(quantity_type(quantity));
}

bool quantity_is_on_device(const struct quantity *quantity)
{
    for (int i = 0; i < quantity->count; i++)
        if (quantity->at[i]->is_on_device)
            return true;
    return false;
}

bool quantity_is_constant(const struct quantity *quantity)
{
    for (int i = 0; i < quantity->count; i++)
        if (quantity->at[i]->varies)
            return false;
    return !quantity_is_on_device(quantity);
}

bool quantity_apply(struct sheet *sheet, const struct operation *operation,
                    const struct quantity *operands, struct quantity *result)
{
    struct quantity made = {.count = 1};
    for (int n = 0; n < operation->operand_count; n++) {
        if (operands[n].count > 1 && made.count > 1 && operands[n].count != made.count)
            return false;
        made.count = operands[n].count > 1 ? operands[n].count : made.count;
        made.is_color |= operands[n].is_color;
    }
    for (int i = 0; i < made.count; i++) {
        struct term *terms[MAX_OPERANDS] = {0};
        for (int n = 0; n < operation->operand_count; n++)
            terms[n] = operands[n].at[operands[n].count > 1 ? i : 0];
        made.at[i] = term_apply(sheet, operation->name, terms[0], terms[1], terms[2]);
    }
    *result = made;
    return true;
}

static struct term *dot_of_three(struct sheet *sheet, struct term *const *row,
                                 struct term *const *column, ptrdiff_t step)
{
    struct term *sum = term_apply(sheet, "*", row[0], column[0], NULL);
    for (ptrdiff_t i = 1; i < 3; i++)
        sum = term_apply(sheet, "+", sum, term_apply(sheet, "*", row[i], column[i * step], NULL),
                         NULL);
    return sum;
}

bool quantity_multiply(struct sheet *sheet, const struct quantity operands[2],
                       struct quantity *result)
{
    struct quantity right = operands[1];
    if (operands[0].count != 9 || right.count == 1 || right.count == 4)
        return quantity_apply(sheet, operation_named("*"), operands, result);

    struct quantity made = {.count = right.count};
    const ptrdiff_t columns = right.count == 9 ? 3 : 1;
    if (right.count == 2)
        right.at[2] = term_literal(sheet, 1, true);
    for (ptrdiff_t i = 0; i < 3 * columns; i++)
        made.at[i] =
            dot_of_three(sheet, operands[0].at + i / columns * 3, right.at + i % columns, columns);
    for (int i = 0; right.count == 2 && i < 2; i++)
        made.at[i] = term_apply(sheet, "/", made.at[i], made.at[2], NULL);
    *result = made;
    return true;
}

static struct term *luminance(struct sheet *sheet, const struct quantity *color)
{
    struct term *const weights[] = {term_literal(sheet, 0.299, false),
                                    term_literal(sheet, 0.587, false),
                                    term_literal(sheet, 0.114, false)};
    return dot_of_three(sheet, weights, color->at, 1);
}

static struct term *convert_number(struct sheet *sheet, struct term *term, ph_type type)
{
    if (type_is_switch(type))
        return term_apply(sheet, "!=", term, term_literal(sheet, 0, true), NULL);
    if (type_is_whole(type) == term->is_whole)
        return term;
    return term_apply(sheet, term->is_whole ? "float" : "int", term, NULL, NULL);
}

bool quantity_convert(struct sheet *sheet, struct quantity *quantity, ph_type type)
{
    struct quantity from = *quantity;
    const int count = type_numbers(type);
    if (count == 1 && from.is_color)
        from = quantity_of_term(luminance(sheet, &from));
    const bool fills = from.count == 1 && type != PH_TYPE_RECT && type != PH_TYPE_MAT3;
    const bool lacks_alpha = type == PH_TYPE_COLOR && (from.count == 1 || from.count == 3);
    if (from.count != count && !fills && !lacks_alpha)
        return false;

    *quantity = (struct quantity){count, .is_color = type == PH_TYPE_COLOR};
    for (int i = 0; i < count; i++)
        quantity->at[i] = lacks_alpha && i == 3
                              ? term_literal(sheet, 1, false)
                              : convert_number(sheet, from.at[fills ? 0 : i], type);
    return true;
}

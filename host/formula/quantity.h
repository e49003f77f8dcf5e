/* The values of a formula: a number, a vector, a colour or a mat3, as one term for each number. */
#ifndef FORMULA_QUANTITY_H
#define FORMULA_QUANTITY_H

#include "formula/term.h"

struct quantity {
    int count; /* 1 to 4, or 9 */
    bool is_color;
    struct term *at[PH_MAX_NUMBERS];
};

static inline struct quantity quantity_of_term(struct term *term)
{
    return (struct quantity){1, .at = {term}};
}

/* The part of a stored value of that type, as a suffix: ".s2", or "" for a number. */
const char *component_suffix(struct arena *arena, ph_type type, int component);
/* A leaf like `model` for each number of the type. A named one gets its part's name. */
struct quantity quantity_of_leaves(struct sheet *sheet, ph_type type, struct term model);

/* The pin's type that holds it as it is. Three numbers are a colour. */
ph_type quantity_type(const struct quantity *quantity);
/* With its article, for messages. */
const char *quantity_phrase(const struct quantity *quantity);
/* Whether the plan knows it: nothing in it varies or is on the device. */
bool quantity_is_constant(const struct quantity *quantity);
bool quantity_is_on_device(const struct quantity *quantity);

/* Number by number, where a single one goes with all. False if their sizes differ otherwise. */
bool quantity_apply(struct sheet *sheet, const struct operation *operation,
                    const struct quantity *operands, struct quantity *result);
/* The same for "*", except that a mat3 transforms a mat3, a vec3 or a point. */
bool quantity_multiply(struct sheet *sheet, const struct quantity operands[2],
                       struct quantity *result);
/* As a link converts. False, with nothing changed, if it cannot be of that type. */
bool quantity_convert(struct sheet *sheet, struct quantity *quantity, ph_type type);

#endif

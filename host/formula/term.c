#include "formula/term.h"

#include "formula/operations.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

const struct operation *operation_named(const char *name)
{
    for (const struct operation *operation = operations; operation->name; operation++)
        if (same(operation->name, name))
            return operation;
    return NULL;
}

void operations_offer(struct guess *guess)
{
    for (const struct operation *operation = operations; operation->name; operation++)
        if (operation->name[0] >= 'a' && operation->name[0] <= 'z')
            guess_consider(guess, operation->name);
}

struct term *term_add(struct sheet *sheet, struct term leaf)
{
    struct term *term = arena_copy(sheet->arena, &leaf, sizeof(leaf));
    term->index = sheet->terms.count;
    APPEND(sheet->arena, sheet->terms, term);
    return term;
}

/* As ph_finite() in kernels/host/formula.cl. */
static double finite_number(double number)
{
    return fabs(number) >= FLT_MIN ? fmin(fmax(number, -FLT_MAX), FLT_MAX) : 0;
}

struct term *term_literal(struct sheet *sheet, double value, bool is_whole)
{
    return term_add(
        sheet, (struct term){TERM_LITERAL, .is_whole = is_whole, .value = finite_number(value)});
}

bool term_has_whole_operands(const struct term *term)
{
    for (int i = 0; i < MAX_OPERANDS && term->operands[i]; i++)
        if (!term->operands[i]->is_whole)
            return false;
    return term->operation->on_device_if_whole;
}

double term_evaluate(const struct term *term, const double operands[MAX_OPERANDS])
{
    const bool is_float = !term->is_precise && !term_has_whole_operands(term);
    double given[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        given[i] = is_float ? (float)finite_number(operands[i]) : operands[i];
    const double result = finite_number(term->operation->on_host(given[0], given[1], given[2]));
    if (term->is_whole)
        return fmin(fmax(result, INT32_MIN), INT32_MAX);
    return is_float ? (float)result : result;
}

struct term *term_apply(struct sheet *sheet, const char *operation, struct term *a, struct term *b,
                        struct term *c)
{
    struct term term = {TERM_OPERATION, .operation = operation_named(operation),
                        .operands = {a, b, c}};
    if (!term.operation)
        __builtin_unreachable(); /* a name from a formula has been looked up before */
    double values[MAX_OPERANDS] = {0};
    bool is_literal = true;
    for (int i = 0; i < MAX_OPERANDS && term.operands[i]; i++) {
        const struct term *operand = term.operands[i];
        values[i] = operand->value;
        is_literal &= operand->kind == TERM_LITERAL;
        term.is_precise |= operand->is_precise;
        term.varies |= operand->varies;
        term.is_on_device |= operand->is_on_device;
        if (operand->nodes_before > term.nodes_before)
            term.nodes_before = operand->nodes_before;
    }
    term.is_whole = term.operation->gives_whole || term_has_whole_operands(&term);
    term.value = term_evaluate(&term, values);
    return is_literal ? term_literal(sheet, term.value, term.is_whole) : term_add(sheet, term);
}

static bool needs_device(const struct term *term)
{
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (term->operands[i] && term->operands[i]->is_on_device)
            return true;
    return term->kind == TERM_STATE && term->next->is_on_device;
}

void sheet_place_state(const struct sheet *sheet, int first)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int i = first; i < sheet->terms.count; i++) {
            struct term *term = sheet->terms.items[i];
            if (!term->is_on_device && needs_device(term))
                has_moved = term->is_on_device = true;
        }
    }
}

static void find(struct sheet *sheet, term_list *found, struct term *term)
{
    if (term && term->last_search != sheet->searches) {
        term->last_search = sheet->searches;
        APPEND(sheet->arena, *found, term);
    }
}

static int compare_terms(const void *a, const void *b)
{
    return (*(struct term *const *)a)->index - (*(struct term *const *)b)->index;
}

term_list terms_needed(struct sheet *sheet, const term_list *roots, bool stops_at_host)
{
    term_list found = {0};
    sheet->searches++;
    EACH (root, *roots)
        find(sheet, &found, root);
    for (int n = 0; n < found.count; n++)
        for (int i = 0; i < MAX_OPERANDS && (found.items[n]->is_on_device || !stops_at_host); i++)
            find(sheet, &found, found.items[n]->operands[i]);
    if (found.count)
        qsort(found.items, found.count, sizeof(void *), compare_terms);
    return found;
}

#include "compile/formula_kernel.h"

#include "base/error.h"
#include "compile/build.h"
#include "compile/literal.h"
#include "compile/term_text.h"

/* At four bytes each, these and four buffers fit the 1024 bytes that every device allows. */
enum { MAX_NUMBER_ARGUMENTS = 200 };

struct formula_kernel formula_kernel_begin(struct compiler *compiler, const char *name,
                                           const char *label)
{
    const struct source *library = compiler->network->registry->kernels.formula;
    return (struct formula_kernel){
        compiler, label, NEW(compiler->arena, struct function, name, "void", .source = library),
        .code = {.arena = compiler->arena}};
}

const char *formula_kernel_take(struct formula_kernel *kernel, struct parameter parameter,
                                struct resource *operand)
{
    struct arena *arena = kernel->compiler->arena;
    if (!parameter.name)
        parameter.name = arena_format(arena, "given%d", kernel->operands.count);
    APPEND(arena, kernel->function->parameters, arena_copy(arena, &parameter, sizeof(parameter)));
    APPEND(arena, kernel->operands, operand);
    return parameter.name;
}

struct resource *add_computed_setting(struct compiler *compiler, const char *name, ph_type type,
                                      const struct quantity *quantity)
{
    struct resource *setting = add_setting(compiler, name, type, (double[PH_MAX_NUMBERS]){0});
    setting->streams = quantity_is_constant(quantity) ? 0 : TIME_STREAM;
    APPEND(compiler->arena, compiler->plan->calculation.settings,
           NEW(compiler->arena, struct computed_setting, setting, *quantity));
    return setting;
}

static const char *take_value(struct formula_kernel *kernel, struct resource *value)
{
    for (int i = 0; i < kernel->operands.count; i++)
        if (kernel->operands.items[i] == value)
            return kernel->function->parameters.items[i]->name;
    return formula_kernel_take(kernel, (struct parameter){.type = stored_type(value->shape.type)},
                               value);
}

static const char *take_from_host(struct formula_kernel *kernel, struct term *term)
{
    const struct quantity number = quantity_of_term(term);
    return take_value(kernel,
                      add_computed_setting(kernel->compiler, "number",
                                           term->is_whole ? PH_TYPE_INT : PH_TYPE_FLOAT, &number));
}

static const char *take_words(struct formula_kernel *kernel, const char *name, bool is_const,
                              struct resource *words)
{
    return formula_kernel_take(
        kernel, (struct parameter){name, .type = "int", PARAMETER_POINTER, is_const}, words);
}

static const char *word_at(struct arena *arena, const struct term *term, const char *words,
                           int index)
{
    return arena_format(arena, term->is_whole ? "%s[%d]" : "as_float(%s[%d])", words, index);
}

/* What the arguments have no room for goes through a buffer, which is written when one changes. */
static void spill(struct formula_kernel *kernel, const term_list *terms)
{
    struct compiler *compiler = kernel->compiler;
    struct resource *words = add_resource(compiler, "numbers from the host",
                                          ph_array(terms->count, sizeof(int32_t)), STORAGE_KEPT);
    struct stage *stage = add_host_stage(compiler);
    for (int start = 0; start < terms->count; start += MAX_NUMBER_ARGUMENTS) {
        struct formula_kernel setter =
            formula_kernel_begin(compiler, "keep_numbers", kernel->label);
        take_words(&setter, "words", false, words);
        for (int i = start; i < terms->count && i < start + MAX_NUMBER_ARGUMENTS; i++) {
            struct term *term = terms->items[i];
            text_add(&setter.code, "words[%d] = as_int(%s);\n", i, take_from_host(&setter, term));
            term->spelling = word_at(compiler->arena, term, "spilled", i);
        }
        setter.function->body = arena_format(compiler->arena, "%s}", setter.code.data);
        add_host_kernel(compiler, stage, setter.function, setter.label, setter.operands.items, 1);
    }
    take_words(kernel, "spilled", true, words);
}

/* Those that vary come first, so that a steady frame spills nothing. */
static void take_all_from_host(struct formula_kernel *kernel, const term_list *terms)
{
    term_list spilled = {0};
    for (int varies = true; varies >= 0; varies--) {
        EACH (term, *terms) {
            if (term->is_on_device || term->kind == TERM_LITERAL || term->varies != varies)
                continue;
            if (kernel->operands.count < MAX_NUMBER_ARGUMENTS)
                term->spelling = take_from_host(kernel, term);
            else
                APPEND(kernel->compiler->arena, spilled, term);
        }
    }
    if (spilled.count)
        spill(kernel, &spilled);
}

void formula_kernel_compute(struct formula_kernel *kernel, const term_list *roots)
{
    struct compiler *compiler = kernel->compiler;
    struct arena *arena = compiler->arena;
    const term_list terms = terms_needed(&compiler->sheet, roots, true);
    const char *before = NULL;
    EACH (term, terms) {
        if (term->kind == TERM_RESULT) {
            struct resource *result = wire_of(compiler, term->terminal)->resource;
            term->spelling =
                arena_format(arena, "%s%s", take_value(kernel, result),
                             component_suffix(arena, result->shape.type, term->component));
        } else if (term->kind == TERM_STATE && term->is_on_device) {
            before =
                before ? before : take_words(kernel, "before", true, compiler->cells->previous);
            term->spelling = word_at(arena, term, before, term->cell);
        }
    }
    if (kernel->operands.count > MAX_NUMBER_ARGUMENTS)
        INVALID("%s: \"%s\" is computed from more than the limit of %d values on the device",
                compiler->network->path, kernel->label, MAX_KERNEL_RESULTS);
    take_all_from_host(kernel, &terms);
    declare_terms(&kernel->code, &terms);
}

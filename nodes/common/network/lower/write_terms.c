#include "network/lower/write_terms.h"

/* The arguments are $x, $y and $z. */
static const char *const formulas[] = {
    [FUNCTION_ADD] = "$x + $y",
    [FUNCTION_SUBTRACT] = "$x - $y",
    [FUNCTION_MULTIPLY] = "$x * $y",
    [FUNCTION_DIVIDE] = "$x / $y",
    [FUNCTION_POWER] = "pow($x, $y)",
    [FUNCTION_MIN] = "fmin($x, $y)",
    [FUNCTION_MAX] = "fmax($x, $y)",
    [FUNCTION_LEAK] = "select($x, $x * $y, $x < 0)",
    [FUNCTION_EQUAL] = "convert_float4(-($x == $y))",
    [FUNCTION_LESS] = "convert_float4(-($x < $y))",
    [FUNCTION_WHERE] = "select($z, $y, $x != 0)",
    [FUNCTION_ABS] = "fabs($x)",
    [FUNCTION_FLOOR] = "floor($x)",
    [FUNCTION_TRUNCATE] = "trunc($x)",
    [FUNCTION_SQRT] = "sqrt($x)",
    [FUNCTION_EXP] = "exp($x)",
    [FUNCTION_LOG] = "log($x)",
    [FUNCTION_SIN] = "sin($x)",
    [FUNCTION_COS] = "cos($x)",
    [FUNCTION_TANH] = "tanh($x)",
    [FUNCTION_SIGMOID] = "native_recip(1 + native_exp2($x * -M_LOG2E_F))",
    [FUNCTION_ERF] = "erf($x)",
    [FUNCTION_ATAN] = "atan($x)",
};

static const char *padded_load(struct kernel *kernel, const struct step *step,
                               const struct term *term)
{
    const int n = term->index;
    kernel_line(kernel, "int4 offsets%d = 0, is_filled%d = 0;", n, n);
    for (int i = 0; i < term->view.rank; i++)
        kernel_line(kernel, "offsets%d += padded_offsets(%s, %s - %s, %d, &is_filled%d);", n,
                    kernel_axis(kernel, &term->view, i), kernel_lanes(kernel, step, i),
                    kernel_own(kernel, term->before[i]), (int)term->pad->padding, n);
    return arena_format(kernel->arena,
                        "select(load_scattered(%s, offsets%d), (float4)(%s), is_filled%d)",
                        kernel_address(kernel, &term->view, ~0U, false), n,
                        kernel_float(kernel, term->pad->fill), n);
}

/* `names` has those of the terms that are written already. */
static const char *name_of(struct kernel *kernel, const struct step *step, const struct term *term,
                           const char **names)
{
    if (term->kind == TERM_LAYER)
        return "value";
    if (names[term->index])
        return names[term->index];
    struct text text = {.arena = kernel->arena};
    if (term->kind == TERM_LOAD)
        text_add(&text, "%s", kernel_load(kernel, &term->view, step->lane_axis));
    else if (term->kind == TERM_PADDED)
        text_add(&text, "%s", padded_load(kernel, step, term));
    else if (term->kind == TERM_NUMBER)
        text_add(&text, "%s", kernel_float(kernel, term->number));
    else
        for (const char *at = formulas[term->function]; *at; at++) {
            if (*at == '$')
                text_add(&text, "%s", name_of(kernel, step, term->arguments[*++at - 'x'], names));
            else
                text_append(&text, at, 1);
        }
    names[term->index] = arena_format(kernel->arena, "term%d", term->index);
    kernel_line(kernel, "const float4 %s = %s;", names[term->index], text.data);
    return names[term->index];
}

const char *write_term(struct kernel *kernel, const struct step *step, const struct term *term)
{
    return name_of(kernel, step, term, NEW_ARRAY(kernel->arena, const char *, step->terms.count));
}

static void write_store(struct kernel *kernel, const struct view *view, const char *value)
{
    const int lanes = kernel->step->lane_axis;
    struct buffer *buffer = view->buffer;
    if (is_lasting(buffer))
        value = arena_format(kernel->arena, "zero_unless(is_used, %s)", value);
    if (buffer->kind != BUFFER_IMAGE_OUT) {
        kernel_line(kernel, "store_lanes(%s, %s, i%d, %s);",
                    kernel_address(kernel, view, 1U << lanes, true),
                    kernel_axis(kernel, view, lanes), lanes, value);
        return;
    }
    kernel_line(kernel, "{ int row = %s / %d;", kernel_offset(kernel, view, 1U << lanes),
                buffer->channels);
    kernel_line(kernel, "const int column = take_coordinate(&row, %s);",
                kernel_int(kernel, buffer->width));
    kernel_line(kernel, "emit(%s, column, row, image_pixel(%s, %d)); }",
                kernel_buffer(kernel, buffer, true), value, buffer->channels);
}

void write_stores(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const char **names = NEW_ARRAY(kernel->arena, const char *, step->terms.count);
    /* All loads come first, since a compiler cannot move one above a store. */
    EACH (store, step->stores)
        name_of(kernel, step, store->term, names);
    EACH (store, step->stores)
        write_store(kernel, &store->view, name_of(kernel, step, store->term, names));
}

void write_tile_stores(struct kernel *kernel, const char *place)
{
    const struct step *step = kernel->step;
    const char **names = NEW_ARRAY(kernel->arena, const char *, step->terms.count);
    const char *loop =
        arena_format(kernel->arena, "UNROLL_ON_GPU for (int t = 0; t < %d; t++) { %s",
                     kernel->share.tile, place);
    const size_t start = kernel->body.length;
    kernel_line(kernel, "float4 results[%d][%d];", step->stores.count, kernel->share.tile);
    kernel_line(kernel, "%s const float4 value = sums[t];", loop);
    for (int i = 0; i < step->stores.count; i++)
        kernel_line(kernel, "results[%d][t] = %s;", i,
                    name_of(kernel, step, step->stores.items[i]->term, names));
    kernel_line(kernel, "} %s if (is_inside) {", loop);
    for (int i = 0; i < step->stores.count; i++)
        write_store(kernel, &step->stores.items[i]->view,
                    arena_format(kernel->arena, "results[%d][t]", i));
    kernel_line(kernel, "} }");
    kernel_cut_ending(kernel, start);
}

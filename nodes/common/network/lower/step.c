#include "network/lower/step.h"

enum {
    LAYER_BINDINGS = 4, /* two inputs, weights and the table of numbers */
    MAX_TERMS = 64,
};

struct term *step_add_term(struct arena *arena, struct step *step, struct term term)
{
    term.index = step->terms.count;
    struct term *added = arena_copy(arena, &term, sizeof(term));
    APPEND(arena, step->terms, added);
    return added;
}

struct term *step_add_load(struct arena *arena, struct step *step, const struct view *view)
{
    const struct buffer *buffer = view->buffer;
    if (buffer->kind != BUFFER_TABLE || buffer->count != 1)
        return step_add_term(arena, step, (struct term){TERM_LOAD, .view = *view});
    const float *number = buffer->data;
    return step_add_term(arena, step, (struct term){TERM_NUMBER, .number = *number});
}

void step_add_store(struct arena *arena, struct step *step, const struct term *term,
                    const struct view *view)
{
    APPEND(arena, step->stores, NEW(arena, struct store, term, *view));
    if (view->buffer->ready_at <= step->index)
        view->buffer->ready_at = step->index + 1;
}

static int count_loads(const struct step *step)
{
    int count = 0;
    EACH (term, step->terms)
        count += term->kind == TERM_LOAD || term->kind == TERM_PADDED;
    return count;
}

bool step_has_room(const struct step *step, int buffers)
{
    buffers += LAYER_BINDINGS + step->stores.count + count_loads(step);
    if (step->image_step)
        buffers += step->image_term->index;
    EACH (term, step->terms)
        buffers += term->waiting_readers && !term->home;
    return buffers <= PH_MAX_BINDINGS && step->terms.count < MAX_TERMS;
}

int64_t patch_side(const struct window *window, int side)
{
    const int64_t outputs = side ? FIRST_COLUMNS : FIRST_ROWS;
    return (outputs - 1) * window->stride[side] +
           (int64_t)(window->size[side] - 1) * window->dilation[side] + 1;
}

#include "compile/lists.h"

#include "compile/node.h"

#include <math.h>

static struct extent extent_of_input(const struct compiler *compiler, struct terminal *input)
{
    const struct wire *wire = wire_of(compiler, input);
    if (input->pin->type == PH_TYPE_IMAGE && wire->is_linked)
        return (struct extent){wire->shape.width, wire->shape.height};
    return compiler->plan->extents[terminal_origin(input)->index];
}

/* A node measures in its first linked image, or else in what its first such list was. */
static struct extent extent_of_node(const struct compiler *compiler, const struct node *node)
{
    const ph_type types[] = {PH_TYPE_IMAGE, PH_TYPE_LIST};
    for (int i = 0; i < COUNT_OF(types); i++)
        EACH (input, node->inputs)
            if (input->pin->type == types[i] && extent_of_input(compiler, input).width)
                return extent_of_input(compiler, input);
    return (struct extent){0};
}

static struct extent extent_of_output(const struct compiler *compiler,
                                      const struct terminal *output)
{
    const char *pin = output->pin->size;
    const double *size =
        pin ? node_wire(&compiler->nodes[output->node->index], pin)->value.numbers : NULL;
    if (size && size[0] >= 1 && size[1] >= 1)
        return (struct extent){(int)fmin(round(size[0]), INT32_MAX),
                               (int)fmin(round(size[1]), INT32_MAX)};
    return extent_of_node(compiler, output->node);
}

void measure_lists(struct compiler *compiler)
{
    const struct network *network = compiler->network;
    struct extent *extents = NEW_ARRAY(compiler->arena, struct extent, network->terminals.count);
    compiler->plan->extents = extents;
    EACH (node, network->nodes)
        EACH (output, node->outputs)
            if (output->pin->type == PH_TYPE_LIST)
                extents[output->index] = extent_of_output(compiler, output);
    EACH (terminal, network->terminals)
        extents[terminal->index] = extents[terminal_origin(terminal)->index];
}

/* One that is like an input has room for all of that input's records. */
static bool can_overflow(const struct compiler *compiler, const struct terminal *output)
{
    const struct pin *pin = output->pin;
    const struct resource *list = wire_of(compiler, output)->resource;
    return pin->type == PH_TYPE_LIST && list && list->writer && !pin->keeps_best &&
           (pin->capacity_pin || pin->capacity || !pin->like.count);
}

struct search {
    struct compiler *compiler;
    const struct outlet **visitors; /* for each node, the last outlet whose search reached it */
    const struct node **pending;
    int pending_count;
};

static void visit(struct search *search, const struct outlet *outlet, struct terminal *terminal)
{
    const struct terminal *origin = terminal_origin(terminal);
    while (origin->is_output && search->compiler->nodes[origin->node->index].is_bypassed &&
           is_switched(&search->compiler->nodes[origin->node->index], origin))
        origin = terminal_origin(
            node_terminal(&search->compiler->nodes[origin->node->index], "input", false));
    if (!origin->is_output || wire_of(search->compiler, origin)->is_constant ||
        search->visitors[origin->node->index] == outlet)
        return;
    search->visitors[origin->node->index] = outlet;
    search->pending[search->pending_count++] = origin->node;
}

static void find_bottlenecks(struct search *search, struct outlet *outlet)
{
    struct compiler *compiler = search->compiler;
    visit(search, outlet, outlet->terminal);
    while (search->pending_count > 0) {
        const struct node *node = search->pending[--search->pending_count];
        EACH (output, node->outputs)
            if (can_overflow(compiler, output))
                APPEND(compiler->arena, outlet->bottlenecks,
                       NEW(compiler->arena, struct bottleneck, output,
                           wire_of(compiler, output)->resource));
        EACH (input, node->inputs)
            visit(search, outlet, input);
    }
}

void trace_overflows(struct compiler *compiler)
{
    bool has_any = false;
    EACH (output, compiler->network->node_outputs)
        has_any |= can_overflow(compiler, output);
    if (!has_any)
        return;
    const int count = compiler->network->nodes.count;
    struct search search = {compiler, NEW_ARRAY(compiler->arena, const struct outlet *, count),
                            .pending = NEW_ARRAY(compiler->arena, const struct node *, count)};
    EACH (outlet, compiler->plan->outlets)
        if (outlet->readable)
            find_bottlenecks(&search, outlet);
}

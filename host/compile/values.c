#include "compile/values.h"

#include "compile/build.h"
#include "compile/formula_kernel.h"
#include "compile/node.h"

static void add_order(struct compiler *compiler, struct order order)
{
    for (int i = 0; i < order.quantity.count; i++)
        if (order.quantity.at[i]->nodes_before > order.nodes_before)
            order.nodes_before = order.quantity.at[i]->nodes_before;
    APPEND(compiler->arena, compiler->orders, arena_copy(compiler->arena, &order, sizeof(order)));
}

static void order_wire(struct compiler *compiler, struct wire *wire, const char *name)
{
    if (!wire->quantity || wire->resource || !quantity_is_on_device(wire->quantity))
        return;
    wire->resource = add_resource(compiler, name, wire->shape, STORAGE_RESULT);
    add_order(compiler, (struct order){name, wire, .quantity = *wire->quantity});
}

struct wire *computed_wire(const struct compiler *compiler, struct terminal *input)
{
    struct wire *own = wire_of(compiler, input);
    struct wire *origin = wire_of(compiler, terminal_origin(input));
    const bool is_same =
        own->quantity && origin->quantity && own->shape.type == origin->shape.type &&
        !memcmp(own->quantity->at, origin->quantity->at, sizeof(own->quantity->at));
    return is_same ? origin : own;
}

/* The device's state is one pair of buffers, which swap places in each submit. So a launch can read
 * any state, whichever has already written its next value. */
static void add_cells(struct compiler *compiler, int count, const char *layout)
{
    struct calculation *calculation = &compiler->plan->calculation;
    struct history *history = add_history(compiler, layout, TIME_STREAM);
    const ph_shape shape = ph_array(count, sizeof(int32_t));
    calculation->history = compiler->plan->histories.count - 1;
    calculation->cells = compiler->cells = add_state(compiler, history, "values' state", shape);
    compiler->cells->previous = add_state(compiler, history, "values' state before", shape);
    compiler->cells->has_many_stages = true;
}

static void order_states(struct compiler *compiler)
{
    struct text layout = {.arena = compiler->arena};
    int cells = 0;
    for (int i = 0; i < compiler->network->nodes.count; i++) {
        const struct planned_node *node = &compiler->nodes[i];
        if (!node->is_live || !node->recollection)
            continue;
        APPEND(compiler->arena, compiler->plan->calculation.recollections, node->recollection);
        const int before = cells;
        EACH (state, node->recollection->states) {
            if (!state->is_on_device)
                continue;
            state->cell = cells++;
            add_order(compiler, (struct order){node->node->name, .state = state,
                                               .quantity = quantity_of_term(state->next)});
        }
        if (cells > before)
            text_add(&layout, "%s; ", node->recollection->name);
    }
    if (cells)
        add_cells(compiler, cells, layout.data);
}

void order_values(struct compiler *compiler)
{
    for (int i = 0; i < compiler->request->outlet_count; i++) {
        const struct terminal *origin = outlet_origin(compiler, &compiler->request->outlets[i]);
        if (origin)
            order_wire(compiler, wire_of(compiler, origin), origin->name);
    }
    EACH (node, compiler->network->nodes) {
        if (!compiler->nodes[node->index].is_live || has_formula(node->type))
            continue;
        EACH (input, node->inputs)
            order_wire(compiler, computed_wire(compiler, input), terminal_origin(input)->name);
    }
    order_states(compiler);
}

typedef LIST(struct order) order_list;

/* False if the launch that is being put together has been marked there already. */
static bool mark_launch(const struct compiler *compiler, int *last_launch)
{
    const bool is_new = *last_launch <= compiler->value_launches;
    *last_launch = compiler->value_launches + 1;
    return is_new;
}

/* How many values the order adds to the launch. It skips the terms of the launch's earlier orders,
 * or a chain of nodes would take a time of its length squared. */
static int count_results(struct compiler *compiler, const struct order *order)
{
    term_list pending = {0};
    int count = order->wire != NULL;
    for (int i = 0; i < order->quantity.count; i++)
        APPEND(compiler->arena, pending, order->quantity.at[i]);
    for (int n = 0; n < pending.count; n++) {
        struct term *term = pending.items[n];
        if (!term->is_on_device || !mark_launch(compiler, &term->last_launch))
            continue;
        if (term->kind == TERM_RESULT)
            count += mark_launch(compiler, &wire_of(compiler, term->terminal)->last_launch);
        for (int i = 0; i < MAX_OPERANDS && term->operands[i]; i++)
            APPEND(compiler->arena, pending, term->operands[i]);
    }
    return count;
}

static void add_launch(struct compiler *compiler, const order_list *orders)
{
    struct arena *arena = compiler->arena;
    const char *label = orders->items[0]->label;
    if (orders->count > 1)
        label = arena_format(arena, "%s and %d more", label, orders->count - 1);
    struct formula_kernel kernel = formula_kernel_begin(compiler, "values", label);
    term_list roots = {0};
    string_list places = {0};
    const char *after = NULL;
    EACH (order, *orders) {
        const bool is_whole = order->state || type_is_whole(order->wire->shape.type);
        struct parameter pointer = {.type = is_whole ? "int" : "float", PARAMETER_POINTER};
        if (order->state && !after)
            after = formula_kernel_take(&kernel, pointer, compiler->cells);
        const char *name =
            order->state ? after : formula_kernel_take(&kernel, pointer, order->wire->resource);
        for (int i = 0; i < order->quantity.count; i++) {
            APPEND(arena, roots, order->quantity.at[i]);
            APPEND(arena, places,
                   order->state ? arena_format(arena, "%s[%d] = as_int", name, order->state->cell)
                                : arena_format(arena, "%s[%d] = ", name, i));
        }
    }
    formula_kernel_compute(&kernel, &roots);
    for (int i = 0; i < roots.count; i++)
        text_add(&kernel.code, "\n    %s(%s);", places.items[i], roots.items[i]->spelling);
    kernel.function->body = arena_format(arena, "%s\n}", kernel.code.data);
    add_host_kernel(compiler, add_host_stage(compiler), kernel.function, label,
                    kernel.operands.items, 1);
    compiler->value_launches++;
}

/* All the orders whose inputs are there by now, in as few launches as their arguments allow. */
static void fill_orders(struct compiler *compiler)
{
    order_list batch = {0};
    int results = 0;
    EACH (order, compiler->orders) {
        if (order->is_done || order->nodes_before > compiler->nodes_lowered)
            continue;
        results += count_results(compiler, order);
        if (batch.count && results > MAX_KERNEL_RESULTS) {
            add_launch(compiler, &batch);
            batch = (order_list){0};
            results = count_results(compiler, order);
        }
        APPEND(compiler->arena, batch, order);
        order->is_done = true;
    }
    if (batch.count)
        add_launch(compiler, &batch);
}

struct resource *computed_resource(struct compiler *compiler, struct wire *wire, const char *name)
{
    if (!wire->resource)
        wire->resource = add_computed_setting(compiler, name, wire->shape.type, wire->quantity);
    EACH (order, compiler->orders)
        if (order->wire == wire && !order->is_done)
            fill_orders(compiler);
    return wire->resource;
}

static term_list host_roots(struct compiler *compiler)
{
    const struct calculation *calculation = &compiler->plan->calculation;
    term_list roots = {0};
    EACH (setting, calculation->settings)
        for (int i = 0; i < setting->quantity.count; i++)
            APPEND(compiler->arena, roots, setting->quantity.at[i]);
    EACH (recollection, calculation->recollections)
        EACH (state, recollection->states)
            if (!state->is_on_device)
                APPEND(compiler->arena, roots, state->next);
    return roots;
}

void finish_values(struct compiler *compiler)
{
    struct calculation *calculation = &compiler->plan->calculation;
    fill_orders(compiler);
    const term_list roots = host_roots(compiler);
    calculation->sheet_size = compiler->sheet.terms.count;
    calculation->terms = terms_needed(&compiler->sheet, &roots, false);
    calculation->readers =
        NEW_ARRAY(compiler->arena, struct term *, compiler->network->terminals.count);
    EACH (term, calculation->terms) {
        if (term->kind == TERM_IS_FRESH)
            term->streams = wire_of(compiler, term->terminal)->streams;
        if (term->kind == TERM_SETTING) {
            term->next = calculation->readers[term->terminal->index];
            calculation->readers[term->terminal->index] = term;
        }
    }
}

#include "compile/value_node.h"

#include "compile/formula_pins.h"
#include "compile/node.h"

/* Returns the state that tells a node's first submit from the rest. */
static struct term *watch_for_restart(struct scope *scope)
{
    struct sheet *sheet = scope->sheet;
    struct term *has_begun =
        term_add(sheet, (struct term){TERM_STATE, .is_whole = true, .varies = true,
                                      .next = term_literal(sheet, 1, true)});
    struct term *is_first = term_apply(sheet, "==", has_begun, term_literal(sheet, 0, true), NULL);
    scope->restarts = term_apply(sheet, "||", is_first,
                                 scope_find(scope, "reset", FOR_AUTHOR)->value.at[0], NULL);
    return has_begun;
}

static struct recollection *recollect(const struct planned_node *node, const struct scope *scope,
                                      struct term *has_begun)
{
    struct arena *arena = node->compiler->arena;
    struct recollection *recollection = NEW(arena, struct recollection, NULL, .states = {0});
    struct text name = {.arena = arena};
    text_add(&name, "%s (%s)", node->node->name, node->type->name);
    APPEND(arena, recollection->states, has_begun);
    EACH (variable, scope->variables) {
        for (int i = 0; i < variable->stored.count; i++) {
            struct term *state = variable->stored.at[i];
            text_add(&name, " %s %d%d", variable->name, state->is_whole, state->is_on_device);
            APPEND(arena, recollection->states, state);
        }
    }
    recollection->name = name.data;
    return recollection;
}

static void give_output(struct planned_node *node, struct scope *scope,
                        const struct terminal *output)
{
    const struct pin *pin = output->pin;
    const struct variable *variable = scope_find(scope, pin->name, FOR_AUTHOR);
    if (!variable || !(variable->is_assigned || variable->stored.count))
        node_fail(node, "%s gives \"%s\" no value", node->type->formula_path, pin->name);
    struct quantity quantity = variable->value;
    struct wire *wire = wire_of(node->compiler, output);
    wire->shape.type = pin->is_generic ? quantity_type(&quantity) : pin->type;
    if (!quantity_convert(scope->sheet, &quantity, wire->shape.type))
        node_fail(node, "%s makes \"%s\" %s, but it is %s", node->type->formula_path, pin->name,
                  quantity_phrase(&quantity), type_phrase(pin->type));
    wire_carry(node->compiler, wire, quantity);
}

void infer_value_node(struct planned_node *node)
{
    struct scope scope = {.sheet = &node->compiler->sheet};
    const int first = scope.sheet->terms.count;
    scope_add_time(&scope);
    scope_add_inputs(&scope, node);
    struct term *has_begun = node->type->reset ? watch_for_restart(&scope) : NULL;
    read_formula(node, &scope);
    sheet_place_state(scope.sheet, first);
    node->recollection = has_begun ? recollect(node, &scope, has_begun) : NULL;
    EACH (output, node->node->outputs)
        give_output(node, &scope, output);
}

/* A node's pins as a formula sees them. */
#ifndef COMPILE_FORMULA_PINS_H
#define COMPILE_FORMULA_PINS_H

#include "compile/compiler.h"
#include "formula/scope.h"

/* Whether a value input's number has to be computed: a formula supplies it, or a link on the way
 * rounds it or the like. */
bool is_computed(const struct compiler *compiler, const struct terminal *input);
/* What a value input gets, converted by each link on the way. */
struct quantity input_quantity(struct planned_node *node, struct terminal *input);
/* Has the wire carry it, as a constant too if it is one. */
void wire_carry(struct compiler *compiler, struct wire *wire, struct quantity quantity);

/* These add variables to the scope. */
void scope_add_time(struct scope *scope);
void scope_add_inputs(struct scope *scope, struct planned_node *node);

/* Reads the node's formula, or fails the node. */
void read_formula(struct planned_node *node, struct scope *scope);
_Noreturn void fail_in_scope(struct planned_node *node, const struct scope *scope);

#endif

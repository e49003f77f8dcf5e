#include "compile/record_macros.h"

#include "compile/formula_pins.h"
#include "compile/literal.h"
#include "compile/node.h"
#include "compile/record_scope.h"
#include "compile/term_text.h"
#include "formula/formula.h"

static struct scope scope_of_kernel(struct planned_node *node, const ph_record *record)
{
    struct scope scope = {.sheet = &node->compiler->sheet};
    const struct quantity *fields = item_fields(scope.sheet, record);
    scope_add(&scope,
              (struct variable){"index", FOR_USER,
                                .value = named_quantity(scope.sheet, "index", PH_TYPE_INT)});
    EACH (pin, node->type->inputs) {
        const char *code = arena_format(node->compiler->arena, "pin_%s", pin->name);
        if (type_numbers(pin->type) && !same(pin->name, "index"))
            scope_add(&scope,
                      (struct variable){pin->name, FOR_USER,
                                        named_quantity(scope.sheet, code, pin->type), .pin = pin});
    }
    for (int i = 0; i < record->field_count; i++)
        scope_add(&scope,
                  (struct variable){record->fields[i].name, FOR_USER, fields[i], .is_field = true});
    return scope;
}

static void define_expression(struct planned_node *node, struct text *functions,
                              const struct terminal *input)
{
    struct compiler *compiler = node->compiler;
    struct arena *arena = compiler->arena;
    const char *name = input->pin->name;
    const struct terminal *list = first_list(&node->node->inputs);
    if (!list)
        pin_fail(node, input->pin, "holds a formula, so the node needs a list or a formula.txt");
    const ph_record *record = record_on(compiler, list);
    struct scope scope = scope_of_kernel(node, record);
    const struct variable text = {name, .pin = input->pin,
                                  .text = wire_of(compiler, input)->value.text};
    struct term *result = NULL;
    if (!formula_read_input(&scope, &text, &result))
        fail_in_scope(node, &scope);

    struct text arguments = {.arena = arena};
    text_add(functions, "INLINE float ph_formula_%s(%s item, int index", name,
             camel_case(arena, record->name));
    EACH (variable, scope.variables) {
        if (variable->pin && variable->is_used) {
            text_add(functions, ", %s pin_%s", stored_type(variable->pin->type), variable->name);
            text_add(&arguments, ", %s", variable->name);
        }
    }
    text_add(functions, ")\n{\n   ");
    const term_list terms =
        terms_needed(scope.sheet, &(term_list){(struct term *[]){result, NULL}, 1}, true);
    declare_terms(functions, &terms);
    text_add(functions,
             "\n    return %s;\n}\n#define %s(ph_item, ph_index) "
             "ph_formula_%s(ph_item, ph_index%s)\n",
             result->spelling, upper_case(arena, name), name, text_string(&arguments));
}

static void define_widening(struct planned_node *node, struct text *functions,
                            const struct terminal *output)
{
    struct arena *arena = node->compiler->arena;
    const struct pin *pin = output->pin;
    const ph_record *from =
        record_on(node->compiler, node_terminal(node, pin->like.items[0], false));
    const char *to = camel_case(arena, record_on(node->compiler, output)->name);
    const char *name = arena_format(arena, "%s%s_from", pin->name,
                                    pin_find(&node->type->inputs, pin->name) ? "_out" : "");
    text_add(functions, "INLINE %s %s(%s item)\n{\n    const %s made = {", to,
             upper_case(arena, name), camel_case(arena, from->name), to);
    for (int i = 0; i < from->field_count; i++)
        text_add(functions, "item.%s, ", from->fields[i].name);
    text_add(functions, "};\n    return made;\n}\n");
}

void define_record_macros(struct planned_node *node)
{
    struct text functions = {.arena = node->compiler->arena};
    EACH (input, node->node->inputs)
        if (input->pin->holds == HOLDS_FORMULA)
            define_expression(node, &functions, input);
    EACH (output, node->node->outputs)
        if (output->pin->adds)
            define_widening(node, &functions, output);
    node->functions = functions.data;
}

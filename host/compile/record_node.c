#include "compile/record_node.h"

#include "compile/build.h"
#include "compile/formula_kernel.h"
#include "compile/formula_pins.h"
#include "compile/record_scope.h"
#include "compile/term_text.h"

enum {
    GROUP = 256,      /* SCAN_GROUP of kernels/scan.cl */
    MOST_GROUPS = 64, /* since each group of a filter tests the records of all before it again */
};

static struct quantity zeros(struct sheet *sheet, ph_type type)
{
    return quantity_of_leaves(sheet, type, (struct term){.kind = TERM_LITERAL});
}

/* A user's expression sees the fields that the list has. The node's own formula sees those of its
 * pin's record, as zeros where the list lacks them, so that no other field can take the name of one
 * of its variables. Returns the first of the list's, which the rest follow in the scope. */
static int add_fields(struct scope *scope, const struct planned_node *node,
                      const struct record_chain *before)
{
    const struct compiler *compiler = node->compiler;
    const struct terminal *input = first_list(&node->node->inputs);
    const struct terminal *output = node->node->outputs.items[0];
    const ph_record *declared = registry_record(compiler->network->registry, input->pin->record);
    const ph_record *made = record_on(compiler, output);
    for (int i = 0; i < declared->field_count; i++)
        scope_add(scope, (struct variable){declared->fields[i].name, FOR_AUTHOR,
                                           .value = zeros(scope->sheet, declared->fields[i].type)});
    const int first = scope->variables.count;
    for (int i = 0; i < made->field_count; i++) {
        const ph_field *field = &made->fields[i];
        const ph_field *known = record_field(declared, field->name);
        const bool is_new = i >= record_on(compiler, input)->field_count;
        const bool is_authors =
            (known && known->type == field->type) || json_get(output->pin->adds, field->name);
        scope_add(scope,
                  (struct variable){field->name, is_authors ? FOR_ALL : FOR_USER,
                                    is_new ? zeros(scope->sheet, field->type) : before->fields[i],
                                    field->type, .is_field = true});
    }
    return first;
}

static const struct variable *add_named(struct scope *scope, const char *name)
{
    return scope_add(
        scope,
        (struct variable){name, FOR_ALL, .value = named_quantity(scope->sheet, name, PH_TYPE_INT)});
}

/* NULL if the node needs a record's place in its list, which a filter before it has changed. */
static struct record_chain *extend_chain(struct planned_node *node,
                                         const struct record_chain *before)
{
    struct arena *arena = node->compiler->arena;
    struct scope scope = {.sheet = &node->compiler->sheet};
    scope_add_time(&scope);
    const struct variable *index = add_named(&scope, "index");
    const struct variable *count = add_named(&scope, "count");
    const int first_field = add_fields(&scope, node, before);
    const int field_count = scope.variables.count - first_field;
    const struct variable *keep =
        scope_add(&scope, (struct variable){"keep", FOR_AUTHOR,
                                            quantity_of_term(term_literal(scope.sheet, 1, true)),
                                            .type = PH_TYPE_BOOL});
    scope_add_inputs(&scope, node);
    read_formula(node, &scope);
    if (before->keeps && (index->is_used || count->is_used))
        return NULL;

    const char *name = node->node->name;
    struct record_chain *chain =
        NEW(arena, struct record_chain, before->first,
            before->label ? arena_format(arena, "%.200s + %s", before->label, name) : name,
            NEW_ARRAY(arena, struct quantity, field_count), before->keeps);
    for (int i = 0; i < field_count; i++)
        chain->fields[i] = scope.variables.items[first_field + i]->value;
    if (keep->is_assigned)
        chain->keeps = before->keeps
                           ? term_apply(scope.sheet, "&&", before->keeps, keep->value.at[0], NULL)
                           : keep->value.at[0];
    return chain;
}

void infer_record_node(struct planned_node *node)
{
    struct compiler *compiler = node->compiler;
    struct terminal *input = first_list(&node->node->inputs);
    const struct record_chain *before = wire_of(compiler, terminal_origin(input))->chain;
    struct wire *output = wire_of(compiler, node->node->outputs.items[0]);
    output->chain = before && compiler->request->fuse ? extend_chain(node, before) : NULL;
    if (!output->chain)
        output->chain = extend_chain(
            node, &(struct record_chain){
                      node, .fields = item_fields(&compiler->sheet, record_on(compiler, input))});
}

/* A number that no node has changed is copied as it is, even if it is NaN. */
static bool is_unchanged(const struct term *term, const char *part)
{
    return term->code && same(term->code + strcspn(term->code, "."), part);
}

static void compute_record(struct formula_kernel *kernel, const struct record_chain *chain,
                           const ph_record *record)
{
    struct arena *arena = kernel->compiler->arena;
    term_list roots = {0};
    string_list parts = {0};
    struct text copies = {.arena = arena};
    for (int n = 0; n < record->field_count; n++) {
        const ph_field *field = &record->fields[n];
        for (int i = 0; i < chain->fields[n].count; i++) {
            const char *part =
                arena_format(arena, ".%s%s", field->name, component_suffix(arena, field->type, i));
            if (is_unchanged(chain->fields[n].at[i], part)) {
                text_add(&copies, " made%s = item%s;", part, part);
            } else {
                APPEND(arena, roots, chain->fields[n].at[i]);
                APPEND(arena, parts, part);
            }
        }
    }
    if (chain->keeps)
        APPEND(arena, roots, chain->keeps);
    formula_kernel_compute(kernel, &roots);
    text_add(&kernel->code, " %s made;%s", camel_case(arena, record->name), text_string(&copies));
    for (int i = 0; i < parts.count; i++)
        text_add(&kernel->code, " made%s = %s;", parts.items[i], roots.items[i]->spelling);
    if (chain->keeps)
        text_add(&kernel->code, " const int keeps = %s;", chain->keeps->spelling);
}

struct resource *chain_resource(struct compiler *compiler, struct wire *wire, const char *name)
{
    struct arena *arena = compiler->arena;
    const struct record_chain *chain = wire->chain;
    const struct function *model = source_find(compiler->network->registry->kernels.formula,
                                               chain->keeps ? "filter_records" : "map_records");
    struct resource *input = chain->first->inputs.items[0]->resource;
    wire->resource = add_resource(compiler, name, wire->shape, STORAGE_KEPT);

    struct formula_kernel kernel = formula_kernel_begin(compiler, model->name, chain->label);
    formula_kernel_take(&kernel, *model->parameters.items[0], input);
    formula_kernel_take(&kernel, *model->parameters.items[1], wire->resource);
    compute_record(&kernel, chain, wire->resource->record);
    kernel.function->body = arena_format(
        arena, "#undef COMPUTE\n#define COMPUTE const %s item = input.items[index];%s\n%s",
        camel_case(arena, input->record->name), kernel.code.data, model->body);
    const int groups = ph_pieces(wire->shape.height, GROUP);
    add_host_kernel(compiler, add_host_stage(compiler), kernel.function, chain->label,
                    kernel.operands.items, GROUP * (groups < MOST_GROUPS ? groups : MOST_GROUPS));
    return wire->resource;
}

#include "compile/list_shape.h"

#include "compile/node.h"
#include "model/list_record.h"

static const ph_field *missing_field(const struct compiler *compiler, const struct pin *pin,
                                     const char *record)
{
    const struct registry *registry = compiler->network->registry;
    EACH (name, pin->fields) {
        const ph_field *wanted = record_field(registry_record(registry, pin->record), name);
        const ph_field *found = record_field(registry_record(registry, record), name);
        if (!found || found->type != wanted->type)
            return wanted;
    }
    return NULL;
}

bool has_wanted_fields(const struct compiler *compiler, const struct pin *pin, const char *record)
{
    return pin->takes_other_records && !missing_field(compiler, pin, record);
}

void check_record(struct planned_node *node, const struct terminal *input)
{
    const struct pin *pin = input->pin;
    const char *supplied = wire_of(node->compiler, input)->shape.record;
    if (!pin->takes_other_records && !same(supplied, pin->record))
        pin_fail(node, pin, "takes a list of %s, but \"%s\" is a list of %s", pin->record,
                 input->link->name, supplied);
    const ph_field *missing = missing_field(node->compiler, pin, supplied);
    if (missing)
        pin_fail(node, pin, "needs %s \"%s\" in each record, but \"%s\" is a list of %s",
                 type_phrase(missing->type), missing->name, input->link->name, supplied);
}

/* A new name that is close to a field's is probably misspelt. That is not so if the field's name is
 * short, as "x" is, or if the new one only adds to it, as "area2" does. */
static void check_new_field(struct planned_node *node, const struct pin *pin, const char *name,
                            const ph_record *base)
{
    enum { SHORTEST_SLIP = 4 };
    if (!is_field_name(name))
        pin_fail(node, pin,
                 "is \"%.100s\", which cannot name a field; use a word such as \"speed\"", name);
    struct guess guess = {.wanted = name};
    for (int i = 0; i < base->field_count; i++)
        if (!starts_with(name, base->fields[i].name))
            guess_consider(&guess, base->fields[i].name);
    if (guess.best && strlen(guess.best) >= SHORTEST_SLIP)
        pin_fail(node, pin, "is \"%s\"%s For a new field, choose a name that is less like it", name,
                 guess_hint(&guess));
}

const char *widened_record(struct planned_node *node, const struct terminal *output,
                           const char *base)
{
    const struct network *network = node->compiler->network;
    const ph_record *record = registry_record(network->registry, base);
    JSON_EACH (member, output->pin->adds) {
        const char *name = added_field_name(output, member);
        const ph_field *known = record_field(record, name);
        const ph_type type = type_named(json_get(member, "type")->valuestring);
        if (name != member->string && !known)
            check_new_field(node, pin_find(&node->type->inputs, member->string), name, record);
        if (name == member->string && known && known->type != type)
            node_fail(node, "it adds %s \"%s\", which is %s in a %s already", type_phrase(type),
                      name, type_phrase(known->type), base);
    }
    record = record_with_additions(network, output, record);
    if (!record)
        arena_give_up(node->compiler->arena);
    return record->name;
}

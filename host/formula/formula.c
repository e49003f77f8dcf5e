#include "formula/formula.h"

#include "formula/expression.h"

/* An expression that a user typed is the likelier cause, and theirs to mend. */
static void convert(const struct reader *reader, struct quantity *value, ph_type type,
                    const char *name)
{
    if (quantity_convert(reader->scope->sheet, value, type))
        return;
    const struct reader blamed =
        reader->last_input ? reader_of_input(reader, reader->last_input) : *reader;
    reader_fail(&blamed, "it gives %s, but \"%s\" is %s", quantity_phrase(value), name,
                type_phrase(type));
}

static void read_state(struct reader *reader)
{
    struct scope *scope = reader->scope;
    const bool is_whole = reader_accept(reader, "int");
    struct variable state = {reader_take_name(reader), .audience = FOR_AUTHOR};
    if (!scope->restarts)
        reader_fail(reader, "state needs a node of kind \"value\" that is \"stateful\"");
    reader_expect(reader, "=");
    state.value = read_expression(reader);
    state.type = is_whole ? PH_TYPE_INT : quantity_type(&state.value);
    convert(reader, &state.value, state.type, state.name);
    state.stored = quantity_of_leaves(
        scope->sheet, state.type, (struct term){TERM_STATE, .is_precise = true, .varies = true});
    for (int i = 0; i < state.value.count; i++)
        state.value.at[i] =
            term_apply(scope->sheet, "?", scope->restarts, state.value.at[i], state.stored.at[i]);
    scope_add(scope, state);
}

static struct variable *field_named_by(const struct reader *reader, const struct variable *input)
{
    struct guess guess = {.wanted = input->text};
    EACH (variable, reader->scope->variables) {
        if (variable->is_field && same(variable->name, input->text))
            return variable;
        if (variable->is_field)
            guess_consider(&guess, variable->name);
    }
    const struct reader blamed = reader_of_input(reader, input);
    reader_fail(&blamed, "the list has no such field%s", guess_hint(&guess));
}

static void read_assignment(struct reader *reader)
{
    const char *name = reader_take_name(reader);
    struct variable *target = scope_find(reader->scope, name, FOR_AUTHOR);
    if (target && target->text)
        target = field_named_by(reader, target);
    reader_expect(reader, "=");
    struct quantity value = read_expression(reader);
    if (target && target->type)
        convert(reader, &value, target->type, target->name);
    else
        target = scope_add(reader->scope, (struct variable){name, .audience = FOR_AUTHOR});
    target->value = value;
    target->is_assigned = true;
}

bool formula_read(struct scope *scope, const char *text, const char *path)
{
    struct attempt attempt = {.first_term = scope->sheet->terms.count};
    if (setjmp(attempt.escape))
        return false;
    struct reader reader = {scope, &attempt, FOR_AUTHOR, text, .path = path};
    for (reader_start(&reader); *reader.token; reader_accept(&reader, ";")) {
        reader.last_input = NULL;
        if (reader_accept(&reader, "state"))
            read_state(&reader);
        else
            read_assignment(&reader);
    }
    EACH (variable, scope->variables)
        for (int i = 0; i < variable->stored.count; i++)
            variable->stored.at[i]->next = variable->value.at[i];
    return true;
}

bool formula_read_input(struct scope *scope, const struct variable *input, struct term **result)
{
    struct attempt attempt = {.first_term = scope->sheet->terms.count};
    if (setjmp(attempt.escape))
        return false;
    const struct reader reader = {scope, &attempt, .last_input = input};
    struct quantity value = read_input(&reader, input);
    convert(&reader, &value, PH_TYPE_FLOAT, input->name);
    *result = value.at[0];
    return true;
}

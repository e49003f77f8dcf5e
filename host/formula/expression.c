#include "formula/expression.h"

#include "formula/definitions.h"
#include "formula/members.h"

#include <math.h>

/* From the loosest to the tightest. Below them come the signs, and then powers. */
static const char *const binary_levels[] = {"|| or", "&& and", "< <= > >= == !=", "+ -", "* / %"};
enum { COMPARISONS = 2 };

static struct quantity call(struct reader *reader, const char *name, const struct quantity *given,
                            int count);

static struct quantity number(const struct reader *reader, double value)
{
    return quantity_of_term(term_literal(reader->scope->sheet, value, value == floor(value)));
}

static struct quantity operate(const struct reader *reader, const struct operation *operation,
                               const struct quantity *given)
{
    struct sheet *sheet = reader->scope->sheet;
    struct quantity result;
    if (sheet->terms.count - reader->attempt->first_term > MAX_FORMULA_TERMS)
        reader_fail(reader, "it is past the limit of %d operations", MAX_FORMULA_TERMS);
    if (sheet->terms.count > MAX_NETWORK_TERMS)
        reader_fail(reader, "the graph is past the limit of %d operations", MAX_NETWORK_TERMS);
    if (same(operation->name, "*") ? quantity_multiply(sheet, given, &result)
                                   : quantity_apply(sheet, operation, given, &result))
        return result;
    const struct quantity *one = &given[given[0].count == 1];
    const struct quantity *other = one + 1;
    other += other->count == 1 || other->count == one->count;
    reader_fail(reader, "%s does not go with %s", quantity_phrase(one), quantity_phrase(other));
}

static struct quantity binary(struct reader *reader, const char *sign, struct quantity left,
                              struct quantity right)
{
    const char *name = same(sign, "%")     ? "mod"
                       : same(sign, "and") ? "&&"
                       : same(sign, "or")  ? "||"
                                           : sign;
    return call(reader, name, (struct quantity[MAX_OPERANDS]){left, right}, 2);
}

static void check_count(const struct reader *reader, const char *name, int wanted, int count)
{
    if (count != wanted)
        reader_fail(reader, "%s() takes %d value%s, not %d", name, wanted, wanted == 1 ? "" : "s",
                    count);
}

static struct quantity expand(struct reader *reader, const struct definition *definition,
                              const struct quantity *given, int count)
{
    struct scope own = {.sheet = reader->scope->sheet};
    for (int i = 0; i < MAX_PARAMETERS && definition->parameters[i]; i++)
        scope_add(&own, (struct variable){definition->parameters[i], FOR_ALL, .value = given[i]});
    check_count(reader, definition->name, own.variables.count, count);
    struct reader inner = {&own, reader->attempt, FOR_ALL, definition->body, .caller = reader};
    reader_start(&inner);
    return read_expression(&inner);
}

static struct quantity sum_of(struct reader *reader, const struct quantity *vector)
{
    struct quantity sum = quantity_of_term(vector->at[0]);
    for (int i = 1; i < vector->count; i++)
        sum = binary(reader, "+", sum, quantity_of_term(vector->at[i]));
    return sum;
}

static struct quantity call(struct reader *reader, const char *name, const struct quantity *given,
                            int count)
{
    const struct operation *operation = operation_named(name);
    if (count > 2 && has_word("min max", name))
        return binary(reader, name, given[0], call(reader, name, given + 1, count - 1));
    if (operation || same(name, "sum")) {
        check_count(reader, name, operation ? operation->operand_count : 1, count);
        return operation ? operate(reader, operation, given) : sum_of(reader, given);
    }
    if (definition_named(name))
        return expand(reader, definition_named(name), given, count);
    if (is_constructor(name))
        return construct(reader, name, given, count);
    struct guess guess = {.wanted = name};
    operations_offer(&guess);
    definitions_offer(&guess);
    constructors_offer(&guess);
    reader_fail(reader, "there is no function \"%s\"%s", name, guess_hint(&guess));
}

/* After the opening bracket. */
static struct quantity read_call(struct reader *reader, const char *name)
{
    if (same(name, "has")) {
        const struct variable *field =
            scope_find(reader->scope, reader_take_name(reader), reader->audience);
        reader_expect(reader, ")");
        return number(reader, field && field->is_field);
    }
    struct quantity given[PH_MAX_NUMBERS] = {0};
    int count = 0;
    for (bool goes_on = !same(reader->token, ")"); goes_on; goes_on = reader_accept(reader, ",")) {
        if (count == COUNT_OF(given))
            reader_fail(reader, "%s() is given more than %d values", name, count);
        given[count++] = read_expression(reader);
    }
    reader_expect(reader, ")");
    return call(reader, name, given, count);
}

static struct quantity read_variable(struct reader *reader, const char *name)
{
    struct variable *variable = scope_find(reader->scope, name, reader->audience);
    if (!variable && has_word("pi true false", name))
        return number(reader, same(name, "pi") ? M_PI : same(name, "true"));
    if (!variable) {
        struct guess guess = {.wanted = name};
        EACH (known, reader->scope->variables)
            if (known->audience & reader->audience)
                guess_consider(&guess, known->name);
        reader_fail(reader, "there is no \"%s\"%s", name, guess_hint(&guess));
    }
    variable->is_used = true;
    if (variable->text && variable->pin->holds != HOLDS_FORMULA)
        reader_fail(reader, "\"%s\" is text, unless its pin says \"holds\": \"formula\"", name);
    if (variable->text)
        return read_input(reader, reader->last_input = variable);
    if (variable->pin && variable->pin->options.count && reader_accept(reader, "."))
        return read_option(reader, variable);
    return variable->value;
}

static struct quantity read_atom(struct reader *reader)
{
    if (is_number_token(reader->token))
        return quantity_of_term(reader_take_number(reader));
    if (reader_accept(reader, "(")) {
        const struct quantity inner = read_expression(reader);
        reader_expect(reader, ")");
        return inner;
    }
    if (!is_identifier(reader->token))
        reader_fail_at_token(reader, "a number or a name");
    const char *name = reader_take(reader);
    return reader_accept(reader, "(") ? read_call(reader, name) : read_variable(reader, name);
}

static void descend(const struct reader *reader)
{
    if (!reader->caller && ++reader->attempt->depth > MAX_FORMULA_DEPTH)
        reader_fail(reader, "it is nested past the limit of %d deep", MAX_FORMULA_DEPTH);
}

static struct quantity ascend(const struct reader *reader, struct quantity result)
{
    reader->attempt->depth -= !reader->caller;
    return result;
}

static struct quantity read_signed(struct reader *reader)
{
    if (has_word("- + !", reader->token)) {
        const char *sign = reader_take(reader);
        descend(reader);
        const struct quantity operand = ascend(reader, read_signed(reader));
        return binary(reader, same(sign, "!") ? "==" : sign, number(reader, 0), operand);
    }
    struct quantity value = read_atom(reader);
    while (has_word(". [", reader->token))
        value = same(reader_take(reader), ".") ? read_member(reader, &value)
                                               : read_element(reader, &value);
    if (!reader_accept(reader, "^") && !reader_accept(reader, "**"))
        return value;
    descend(reader);
    return binary(reader, "pow", value, ascend(reader, read_signed(reader)));
}

static struct quantity read_binary(struct reader *reader, int level)
{
    if (level == COUNT_OF(binary_levels))
        return read_signed(reader);
    /* As in Python, and unlike !, this takes in a whole comparison. */
    if (level == COMPARISONS && reader_accept(reader, "not")) {
        descend(reader);
        return binary(reader, "==", number(reader, 0), ascend(reader, read_binary(reader, level)));
    }
    struct quantity left = read_binary(reader, level + 1);
    for (int count = 0; has_word(binary_levels[level], reader->token); count++) {
        if (level == COMPARISONS && count)
            reader_fail(reader, "comparisons cannot be chained; write a < b && b < c");
        const char *sign = reader_take(reader);
        left = binary(reader, sign, left, read_binary(reader, level + 1));
    }
    return left;
}

struct quantity read_expression(struct reader *reader)
{
    descend(reader);
    struct quantity parts[MAX_OPERANDS] = {read_binary(reader, 0)};
    if (!reader_accept(reader, "?"))
        return ascend(reader, parts[0]);
    parts[0] = binary(reader, "!=", parts[0], number(reader, 0));
    parts[1] = read_expression(reader);
    reader_expect(reader, ":");
    parts[2] = read_expression(reader);
    return ascend(reader, call(reader, "?", parts, MAX_OPERANDS));
}

struct reader reader_of_input(const struct reader *outer, const struct variable *input)
{
    struct reader reader = {outer->scope, outer->attempt, FOR_USER, input->text, .pin = input->pin};
    reader_start(&reader);
    return reader;
}

struct quantity read_input(const struct reader *outer, const struct variable *input)
{
    struct reader reader = reader_of_input(outer, input);
    const struct quantity result = read_expression(&reader);
    if (*reader.token)
        reader_fail_at_token(&reader, "an operator");
    return result;
}

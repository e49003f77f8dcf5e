#include "formula/members.h"

static const struct constructor {
    const char *name;
    int count;
} constructors[] = {{"vec2", 2}, {"vec3", 3}, {"vec4", 4}, {"color", 4},
                    {"rect", 4}, {"mat3", 9}, {"pad", 4}};

struct quantity read_member(struct reader *reader, const struct quantity *whole)
{
    static const char letters[] = "xyzwrgba";
    const char *name = reader_take_name(reader);
    const char *picks = same(name, "width") ? "z" : same(name, "height") ? "w" : name;
    struct quantity part = {0};
    for (; *picks && part.count < 4; picks++) {
        const char *letter = strchr(letters, *picks);
        if (!letter || (letter - letters) % 4 >= whole->count)
            break;
        part.at[part.count++] = whole->at[(letter - letters) % 4];
    }
    if (*picks || whole->count == 1)
        reader_fail(reader, "%s has no part \"%s\"", quantity_phrase(whole), name);
    part.is_color = whole->is_color && part.count >= 3;
    return part;
}

struct quantity read_element(struct reader *reader, const struct quantity *whole)
{
    if (!is_number_token(reader->token))
        reader_fail_at_token(reader, "a plain number");
    const struct term *index = reader_take_number(reader);
    if (!index->is_whole || index->value >= whole->count)
        reader_fail(reader, "%s has the elements [0] to [%d]", quantity_phrase(whole),
                    whole->count - 1);
    reader_expect(reader, "]");
    return quantity_of_term(whole->at[(int)index->value]);
}

struct quantity read_option(struct reader *reader, const struct variable *choice)
{
    struct sheet *sheet = reader->scope->sheet;
    const string_list *options = &choice->pin->options;
    struct guess guess = {.wanted = reader_take_name(reader)};
    const int index = index_of(guess.wanted, options->items, options->count);
    EACH (option, *options)
        guess_consider(&guess, option);
    if (index < 0)
        reader_fail(reader, "\"%s\" has no option \"%s\"%s", choice->name, guess.wanted,
                    guess_hint(&guess));
    return quantity_of_term(
        term_apply(sheet, "==", choice->value.at[0], term_literal(sheet, index, true), NULL));
}

static int numbers_of(const char *name)
{
    for (int i = 0; i < COUNT_OF(constructors); i++)
        if (same(constructors[i].name, name))
            return constructors[i].count;
    return 0;
}

bool is_constructor(const char *name)
{
    return numbers_of(name);
}

void constructors_offer(struct guess *guess)
{
    for (int i = 0; i < COUNT_OF(constructors); i++)
        guess_consider(guess, constructors[i].name);
}

struct quantity construct(const struct reader *reader, const char *name,
                          const struct quantity *parts, int part_count)
{
    struct quantity whole = {numbers_of(name), .is_color = same(name, "color")};
    int given = 0;
    for (int n = 0; n < part_count; n++)
        for (int i = 0; i < parts[n].count; i++, given++)
            whole.at[given % PH_MAX_NUMBERS] = parts[n].at[i];
    for (; same(name, "pad") && given < whole.count; given++)
        whole.at[given] = term_literal(reader->scope->sheet, 0, false);
    const bool fills = given == 1 && whole.count <= 4;
    if (given != whole.count && !fills && !(whole.is_color && given == 3))
        reader_fail(reader, "%s() takes %d numbers, not %d", name, whole.count, given);
    for (int i = given; i < whole.count; i++)
        whole.at[i] =
            whole.is_color && i == 3 ? term_literal(reader->scope->sheet, 1, false) : whole.at[0];
    return whole;
}

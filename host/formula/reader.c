#include "formula/reader.h"

#include "base/json.h"

#include <float.h>

enum { LONGEST_QUOTE = 100, LONGEST_REST = 20 };

static struct arena *arena_of(const struct reader *reader)
{
    return reader->scope->sheet->arena;
}

/* Up to `most` bytes of the text from `start` on, in quotes. */
static const char *quote(const struct reader *reader, const char *start, size_t most)
{
    const size_t whole = strnlen(start, most + 1);
    const size_t length = whole > most ? character_start(start, most) : whole;
    struct text text = {.arena = arena_of(reader)};
    text_add_quoted(&text, arena_format(text.arena, "%s%.*s%s", start > reader->text ? "..." : "",
                                        (int)length, start, length < whole ? "..." : ""));
    return text.data;
}

static const char *with_place(const struct reader *reader, const char *message)
{
    if (reader->pin) {
        const size_t before = reader->taken - reader->text;
        const size_t skipped = before > LONGEST_QUOTE ? before - LONGEST_QUOTE / 2 : 0;
        const char *start = reader->text + character_start(reader->text, skipped);
        return arena_format(arena_of(reader), "is %s: %s", quote(reader, start, LONGEST_QUOTE),
                            message);
    }
    int line = 1;
    for (const char *at = reader->text; at < reader->taken; at++)
        line += *at == '\n';
    return arena_format(arena_of(reader), "%s:%d: %s", reader->path, line, message);
}

void reader_fail(const struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(arena_of(reader), format, arguments);
    va_end(arguments);
    while (reader->caller)
        reader = reader->caller;
    reader->scope->problem = with_place(reader, message);
    reader->scope->culprit = reader->pin;
    longjmp(reader->attempt->escape, 1);
}

static const char *hint_for_token(const struct reader *reader)
{
    const char *at = reader->at;
    if (same(reader->token, "="))
        return "; compare with ==";
    if (*at == ',' && at > reader->text && strchr(DIGITS, at[-1]) && is_number_token(at + 1))
        return "; write a decimal point, not a comma";
    if (*at == '&' || *at == '|')
        return "; join conditions with && or ||";
    return *at & 0x80 ? "; type signs such as - and * as plain ASCII" : "";
}

void reader_fail_at_token(const struct reader *reader, const char *wanted)
{
    if (!*reader->token)
        reader_fail(reader, "%s is missing at its end", wanted);
    const struct reader rest = {reader->scope, .text = reader->at};
    reader_fail(reader, "expected %s at %s%s", wanted, quote(&rest, reader->at, LONGEST_REST),
                hint_for_token(reader));
}

bool is_number_token(const char *token)
{
    return strspn(token + (*token == '.'), DIGITS) > 0;
}

static size_t number_length(const char *at)
{
    size_t length = strspn(at, DIGITS);
    if (at[length] == '.')
        length += 1 + strspn(at + length + 1, DIGITS);
    if (at[length] == 'e' || at[length] == 'E') {
        const size_t sign = at[length + 1] == '+' || at[length + 1] == '-';
        const size_t digits = strspn(at + length + 1 + sign, DIGITS);
        length += digits ? 1 + sign + digits : 0;
    }
    return length + (at[length] == 'f' && !is_word_character(at[length + 1]));
}

static size_t token_length(const char *at)
{
    size_t length = 0;
    if (is_number_token(at))
        return number_length(at);
    while (is_word_character(at[length]))
        length++;
    if (length || !*at)
        return length;
    return at[1] && has_word("<= >= == != && || **", (char[]){at[0], at[1], '\0'}) ? 2 : 1;
}

static void move_to(struct reader *reader, const char *at)
{
    reader->at = at + strspn(at, " \t\r\n");
    reader->token = arena_string(arena_of(reader), reader->at, token_length(reader->at));
}

void reader_start(struct reader *reader)
{
    move_to(reader, reader->text);
    reader->taken = reader->at;
}

const char *reader_take(struct reader *reader)
{
    const char *token = reader->token;
    reader->taken = reader->at;
    move_to(reader, reader->at + strlen(token));
    return token;
}

bool reader_accept(struct reader *reader, const char *token)
{
    return same(reader->token, token) && reader_take(reader);
}

void reader_expect(struct reader *reader, const char *token)
{
    if (!reader_accept(reader, token))
        reader_fail_at_token(reader, arena_format(arena_of(reader), "\"%s\"", token));
}

const char *reader_take_name(struct reader *reader)
{
    if (!is_identifier(reader->token))
        reader_fail_at_token(reader, "a name");
    return reader_take(reader);
}

/* cJSON reads a number the same in every locale, and wants a digit in front of the point. */
struct term *reader_take_number(struct reader *reader)
{
    enum { LONGEST_NUMBER = 60 };
    struct arena *arena = arena_of(reader);
    const char *token = reader->token;
    if (strlen(token) > LONGEST_NUMBER)
        reader_fail(reader, "a number has at most %d digits", LONGEST_NUMBER);
    const double number =
        json_own(arena, cJSON_Parse(arena_format(arena, "0%s", token)))->valuedouble;
    if (number > FLT_MAX)
        reader_fail(reader, "%s is too large for a float", token);
    reader_take(reader);
    return term_literal(reader->scope->sheet, number,
                        !token[strspn(token, DIGITS)] && number <= INT32_MAX);
}

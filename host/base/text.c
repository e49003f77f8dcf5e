#include "base/text.h"

#include <limits.h>
#include <stdio.h>

enum { LONGEST_GUESS = 64 };

static char *make_room(struct text *text, size_t length)
{
    if (text->length + length >= text->capacity) {
        text->capacity = (text->length + length) * 2 + 64;
        char *grown = arena_allocate(text->arena, text->capacity);
        text->data = memcpy(grown, text_string(text), text->length);
    }
    text->length += length;
    return text->data + text->length - length;
}

void text_append(struct text *text, const char *piece, size_t length)
{
    memcpy(make_room(text, length), piece, length);
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = make_room(text, length);
    va_start(arguments, format);
    vsnprintf(end, length + 1, format, arguments);
    va_end(arguments);
}

void text_add_quoted(struct text *text, const char *piece)
{
    text_append(text, "\"", 1);
    for (const char *c = piece; *c; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n')
            text_append(text, "\\", 1);
        text_append(text, *c == '\n' ? "n" : *c == '\r' ? " " : c, 1);
    }
    text_append(text, "\"", 1);
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length >= strlen(suffix) && same(text + length - strlen(suffix), suffix);
}

size_t character_start(const char *text, size_t at)
{
    while (at > 0 && (text[at] & 0xC0) == 0x80)
        at--;
    return at;
}

static char upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

bool is_word_character(char c)
{
    return (upper(c) >= 'A' && upper(c) <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool is_identifier(const char *text)
{
    for (const char *c = text; *c; c++)
        if (!is_word_character(*c))
            return false;
    return text[0] > '9';
}

char *upper_case(struct arena *arena, const char *text)
{
    char *result = arena_string(arena, text, strlen(text));
    for (char *c = result; *c; c++)
        *c = upper(*c);
    return result;
}

char *camel_case(struct arena *arena, const char *text)
{
    char *result = arena_allocate(arena, strlen(text) + 1);
    char *end = result;
    for (const char *c = text; *c; c++)
        if (*c != '_')
            *end++ = (char)(c == text || c[-1] == '_' ? upper(*c) : *c);
    return result;
}

bool has_word(const char *words, const char *word)
{
    for (const char *at = words; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (strlen(word) == length && strncmp(at, word, length) == 0)
            return true;
        at += length;
    }
    return false;
}

int index_of(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (names[i] && same(names[i], name))
            return i;
    return -1;
}

const char *skip_literal(const char *start)
{
    const char *c = start + 1;
    while (*c && *c != *start && *c != '\n')
        c += c[0] == '\\' && c[1] ? 2 : 1;
    return *c ? c + 1 : c;
}

void blank_comments(char *text)
{
    for (char *c = text; *c;) {
        const char *end = NULL;
        if (c[0] == '/' && c[1] == '/')
            end = c + strcspn(c, "\r\n");
        else if (c[0] == '/' && c[1] == '*' && (end = strstr(c + 2, "*/")))
            end += 2;
        else if (c[0] == '/' && c[1] == '*')
            return; /* never closed: left for the parser to point at */

        if (!end)
            c += *c == '"' || *c == '\'' ? skip_literal(c) - c : 1;
        for (; end && c < end; c++)
            if (*c != '\n' && *c != '\r')
                *c = ' ';
    }
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, blind to letter case. */
static int edit_distance(const char *a, const char *b)
{
    const int length = (int)strlen(b);
    if (length > LONGEST_GUESS || strlen(a) > LONGEST_GUESS)
        return INT_MAX;
    int row[LONGEST_GUESS + 1] = {0};
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const int replace = diagonal + (upper(a[i]) != upper(b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replace, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void guess_consider(struct guess *guess, const char *name)
{
    const int length = (int)strlen(guess->wanted);
    int distance = edit_distance(guess->wanted, name);
    if (length >= 4 && strstr(name, guess->wanted))
        distance = smaller(distance, 2);
    if (distance <= 1 + length / 4 && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
    const size_t used = strlen(guess->choices);
    snprintf(guess->choices + used, sizeof(guess->choices) - used, "%s%s",
             guess->count++ ? ", " : "", name);
}

const char *guess_hint(struct guess *guess)
{
    if (guess->best)
        snprintf(guess->hint, sizeof(guess->hint), "; did you mean \"%s\"?", guess->best);
    else if (guess->count && strlen(guess->choices) < sizeof(guess->choices) - 1)
        snprintf(guess->hint, sizeof(guess->hint), "; the choices are %s", guess->choices);
    return guess->hint;
}

/* From text to a tree and back. cJSON does both; this names the slips that it only stops at, and
 * keeps what it would lose. */
#include "base/json.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DECIMAL_COMMA "a decimal comma; write a point"
/* A C string cannot hold a NUL, so a tree has these two bytes, which UTF-8 never uses. */
#define NUL_ESCAPE "\\u0000"
#define NUL_STAND_IN "\xC0\x80"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *last_mark_before(const char *text, const char *at)
{
    while (at > text && strchr(" \t\r\n", at[-1]))
        at--;
    return at > text ? at - 1 : at;
}

/* After a brace, or after a comma whose nearest open bracket is a brace. */
static bool expects_key(const char *text, const char *mark)
{
    int depth = 0;
    for (const char *c = mark; *mark == ',' && c > text && depth >= 0;) {
        c--;
        depth += (*c == '}' || *c == ']') - (*c == '{' || *c == '[');
        mark = depth < 0 ? c : mark;
    }
    return *mark == '{';
}

static const char *diagnose_character(const char *at)
{
    static const struct {
        const char *start, *cause;
    } slips[] = {
        {"'", "text needs plain double quotes"},
        {"“", "text needs plain double quotes"},
        {"”", "text needs plain double quotes"},
        {"„", "text needs plain double quotes"},
        {"\xC2\xA0", "a no-break space; type a plain one"},
        {"\\", "a backslash in text must be doubled; in a path, write /"},
        {"#", "a comment begins with //, and a colour needs double quotes"},
        {"/*", "this comment is never closed"},
        {"```", "a Markdown fence; remove that line"},
        {".", "a number needs a digit before its point"},
        {"+", "a number takes no plus sign"},
        {"NaN", "a number must be finite"},
        {"Infinity", "a number must be finite"},
        {"True", "unexpected word; write true"},
        {"False", "unexpected word; write false"},
        {"}", "a bracket too many, or a value is missing"},
        {"]", "a bracket too many, or a value is missing"},
    };
    for (int i = 0; i < COUNT_OF(slips); i++)
        if (starts_with(at, slips[i].start))
            return slips[i].cause;
    if (*at == '"' || *at == '{' || *at == '[' || is_digit(*at))
        return "a comma or colon is missing before this";
    if (is_word_character(*at))
        return "unexpected word; names and text need double quotes";
    return "unexpected character";
}

/* Names the usual slips. cJSON stops one character late when it expected a key. */
static const char *diagnose(const char *text, const char **place)
{
    const char *at = *place;
    const char *before = last_mark_before(text, at);
    const char *earlier = last_mark_before(text, before);
    if (before == at - 1 && earlier < before && *before != '"' && expects_key(text, earlier)) {
        at = before;
        before = earlier;
    }
    *place = at;
    if (*before == ',' && (*at == '}' || *at == ']')) {
        *place = before;
        return "a comma after the last item; remove it";
    }
    if (*before == ',' && before > text && is_digit(before[-1]) && is_digit(*at))
        return DECIMAL_COMMA;
    if (!text[strspn(text, " \t\r\n")])
        return "there is nothing here";
    if (!at[strspn(at, " \t\r\n")] || (*before == '"' && before == at - 1 && !strchr(at, '"')))
        return "it ends early; a bracket or quote is open";
    return diagnose_character(at);
}

static void report_syntax(const char *text, const char *at, const char *cause, const char *name)
{
    int line = 1;
    int column = 1;
    for (const char *c = text; c < at; c++) {
        const bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*c & 0xC0) != 0x80);
    }
    INVALID("%s:%d:%d: broken JSON at line %d, column %d: %s", name, line, column, line, column,
            cause);
}

/* cJSON keeps both of a repeated key, and one of them would be ignored without a word. */
static bool check_unique_keys(struct arena *arena, const cJSON *json, const char *name)
{
    struct map seen = {0};
    bool unique = true;
    JSON_EACH (item, json) {
        if (item->string && map_get(&seen, item->string)) {
            INVALID("%s: \"%s\" appears twice in %s; remove or rename one", name, item->string,
                    json->string ? arena_format(arena, "\"%s\"", json->string) : "one object");
            unique = false;
        }
        if (item->string)
            map_put(arena, &seen, item->string, item);
        unique &= check_unique_keys(arena, item, name);
    }
    return unique;
}

/* Before any tree is made: the limits, and [0,05], which cJSON would read as [0, 5]. */
static bool check_text(const char *text, const char *name)
{
    int depth = 0;
    int values = 1;
    for (const char *c = text; *c; c = *c == '"' ? skip_literal(c) : c + 1) {
        depth += (*c == '{' || *c == '[') - (*c == '}' || *c == ']');
        values += *c == ',' || *c == '{' || *c == '[';
        if (depth > MAX_JSON_DEPTH)
            INVALID("%s: brackets are nested past the limit of %d deep", name, MAX_JSON_DEPTH);
        else if (values > MAX_JSON_VALUES)
            INVALID("%s: more than the limit of %d values; keep large arrays in .npy files", name,
                    MAX_JSON_VALUES);
        else if (c > text && is_digit(c[-1]) && starts_with(c, ",0") && is_digit(c[2]))
            report_syntax(text, c + 1, DECIMAL_COMMA, name);
        else
            continue;
        return false;
    }
    return true;
}

/* But for where the backslash that `old` begins with is itself escaped. */
static const char *replace_unescaped(struct arena *arena, const char *text, const char *old,
                                     const char *new)
{
    if (!strstr(text, old))
        return text;
    struct text result = {.arena = arena};
    while (*text) {
        const bool is_old = starts_with(text, old);
        const size_t length = is_old ? strlen(old) : starts_with(text, "\\\\") ? 2 : 1;
        text_append(&result, is_old ? new : text, is_old ? strlen(new) : length);
        text += length;
    }
    return result.data;
}

cJSON *json_parse(struct arena *arena, const char *text, const char *name)
{
    char *plain = arena_string(arena, text, strlen(text));
    blank_comments(plain);
    if (!os_is_utf8(arena, plain)) {
        INVALID("%s: not UTF-8 text; if it is Windows-1252 or Latin-1, save it as UTF-8", name);
        return NULL;
    }
    if (!check_text(plain, name))
        return NULL;
    const char *source = replace_unescaped(arena, plain, NUL_ESCAPE, NUL_STAND_IN);
    const char *end = source;
    errno = 0;
    cJSON *json = cJSON_ParseWithOpts(source, &end, true);
    if (json)
        return check_unique_keys(arena, json_own(arena, json), name) ? json : NULL;
    if (errno == ENOMEM)
        arena_give_up(arena);
    const char *cause = diagnose(source, &end);
    report_syntax(source, end, cause, name);
    return NULL;
}

cJSON *json_read(struct arena *arena, const char *path, file_stamps *stamps)
{
    const char *text = file_read_text(arena, path, stamps);
    return text ? json_parse(arena, text, path) : NULL;
}

static void spell_numbers(struct arena *arena, cJSON *json)
{
    JSON_EACH (item, json)
        spell_numbers(arena, item);
    if (!cJSON_IsNumber(json))
        return;
    char local[40] = "";
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(local, sizeof(local), "%.*g", digits, json->valuedouble);
        if (strtod(local, NULL) == json->valuedouble)
            break;
    }
    /* Whatever the locale has put between the digits is the point. */
    const int whole = (int)strspn(local, "+-e" DIGITS);
    const char *fraction = strpbrk(local + whole, DIGITS);
    json->valuestring = isinf(json->valuedouble)
                            ? arena_format(arena, "%s1e999", json->valuedouble < 0 ? "-" : "")
                            : arena_format(arena, "%.*s%s%s", whole, local, fraction ? "." : "",
                                           fraction ? fraction : "");
    json->type = cJSON_Raw | cJSON_IsReference;
}

const char *json_print(struct arena *arena, const cJSON *json)
{
    cJSON *copy = json_own(arena, cJSON_Duplicate(json, true));
    spell_numbers(arena, copy);
    return replace_unescaped(arena, arena_own(arena, cJSON_Print(copy), cJSON_free), NUL_STAND_IN,
                             NUL_ESCAPE);
}

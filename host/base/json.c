#include "base/json.h"

#include "base/error.h"
#include "base/text.h"

enum { BRIEF_LENGTH = 60 };

static void delete_tree(void *json)
{
    cJSON_Delete(json);
}

cJSON *json_own(struct arena *arena, cJSON *json)
{
    return arena_own(arena, json, delete_tree);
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
    if (*before == ',' && before > text && before[-1] >= '0' && before[-1] <= '9' && *at >= '0' &&
        *at <= '9')
        return "a decimal comma; write a point";
    if (!at[strspn(at, " \t\r\n")])
        return at == text ? "there is nothing here" : "it ends early; a bracket or quote is open";
    if (*at == '\'' || (unsigned char)*at == 0xE2)
        return "text needs plain double quotes";
    if (*at == '"' || *at == '{' || *at == '[')
        return "a comma or colon is missing before this";
    if (is_word_character(*at))
        return "unexpected word; names and text need double quotes";
    return "unexpected character";
}

static void report_syntax(const char *text, const char *at, const char *name)
{
    const char *cause = diagnose(text, &at);
    int line = 1;
    int column = 1;
    for (const char *c = text; c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + ((*c & 0xC0) != 0x80);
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

cJSON *json_parse(struct arena *arena, const char *text, const char *name)
{
    char *plain = arena_string(arena, text, strlen(text));
    blank_comments(plain);
    const char *end = plain;
    cJSON *json = cJSON_ParseWithOpts(plain, &end, true);
    if (!json) {
        report_syntax(plain, end, name);
        return NULL;
    }
    return check_unique_keys(arena, json_own(arena, json), name) ? json : NULL;
}

cJSON *json_read(struct arena *arena, const char *path, file_stamps *stamps)
{
    const char *text = file_read_text(arena, path, stamps);
    return text ? json_parse(arena, text, path) : NULL;
}

const char *json_brief(struct arena *arena, const cJSON *json)
{
    const char *text = arena_own(arena, cJSON_PrintUnformatted(json), cJSON_free);
    return strlen(text) > BRIEF_LENGTH ? arena_format(arena, "%.*s...", BRIEF_LENGTH, text) : text;
}

cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

cJSON *json_put(struct arena *arena, cJSON *object, const char *key, cJSON *item)
{
    cJSON *old = json_get(object, key);
    if (!cJSON_AddItemToObject(object, key, item)) {
        cJSON_Delete(item);
        arena_give_up(arena);
    }
    if (old)
        cJSON_ReplaceItemViaPointer(object, old, cJSON_DetachItemViaPointer(object, item));
    return item;
}

cJSON *json_section(struct arena *arena, cJSON *object, const char *key)
{
    cJSON *section = json_get(object, key);
    return section ? section : json_put(arena, object, key, cJSON_CreateObject());
}

static bool has_word(const char *words, const char *word)
{
    for (const char *at = words; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (strlen(word) == length && strncmp(at, word, length) == 0)
            return true;
        at += length;
    }
    return false;
}

bool json_check_object(struct arena *arena, const cJSON *json, const char *keys, const char *where)
{
    if (!cJSON_IsObject(json)) {
        INVALID("%s must be an object {...}, not %s", where, json_brief(arena, json));
        return false;
    }
    JSON_EACH (item, json) {
        if (has_word(keys, item->string))
            continue;
        struct guess guess = {.wanted = item->string};
        for (const char *at = keys; *at; at += strcspn(at, " "), at += strspn(at, " "))
            guess_consider(&guess, arena_string(arena, at, strcspn(at, " ")));
        INVALID("%s has an unknown key \"%s\"%s", where, item->string, guess_hint(&guess));
    }
    return true;
}

bool json_check_version(const cJSON *document, const char *where)
{
    const cJSON *version = json_get(document, "pinhole");
    if (!cJSON_IsNumber(version) || version->valuedouble < 1)
        INVALID("%s: not a Pinhole file; it must be an object with \"pinhole\": %d", where,
                FORMAT_VERSION);
    else if (version->valuedouble > FORMAT_VERSION)
        INVALID("%s: written in format %g, and this Pinhole reads up to %d; update Pinhole", where,
                version->valuedouble, FORMAT_VERSION);
    else
        return true;
    return false;
}

static cJSON *member(const cJSON *object, const char *key, cJSON_bool (*is_right)(const cJSON *),
                     const char *expected, const char *where)
{
    cJSON *item = json_get(object, key);
    if (!item || is_right(item))
        return item;
    INVALID("%s: \"%s\" must be %s", where, key, expected);
    return NULL;
}

const char *json_string(const cJSON *object, const char *key, const char *where)
{
    return cJSON_GetStringValue(member(object, key, cJSON_IsString, "text in quotes", where));
}

cJSON *json_object(const cJSON *object, const char *key, const char *where)
{
    return member(object, key, cJSON_IsObject, "an object {...}", where);
}

bool json_flag(const cJSON *object, const char *key, bool otherwise, const char *where)
{
    const cJSON *item = member(object, key, cJSON_IsBool, "true or false", where);
    return item ? cJSON_IsTrue(item) : otherwise;
}

static cJSON_bool is_strings(const cJSON *json)
{
    JSON_EACH (item, json)
        if (!cJSON_IsString(item))
            return false;
    return cJSON_IsArray(json) || cJSON_IsString(json);
}

string_list json_strings(struct arena *arena, const cJSON *object, const char *key,
                         const char *where)
{
    string_list strings = {0};
    const cJSON *list = member(object, key, is_strings, "a list of names in quotes", where);
    if (cJSON_IsString(list))
        APPEND(arena, strings, list->valuestring);
    JSON_EACH (item, list)
        APPEND(arena, strings, item->valuestring);
    return strings;
}

int json_choice(const cJSON *object, const char *key, const char *const *names, int count,
                int otherwise, const char *where)
{
    const char *name = json_string(object, key, where);
    const int index = name ? index_of(name, names, count) : otherwise;
    if (index >= 0 || !name)
        return index;
    struct guess guess = {.wanted = name};
    for (int i = 0; i < count; i++)
        if (names[i])
            guess_consider(&guess, names[i]);
    INVALID("%s has an unknown %s \"%s\"%s", where, key, name, guess_hint(&guess));
    return otherwise;
}

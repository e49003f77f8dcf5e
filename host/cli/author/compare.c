#include "cli/author/compare.h"

#include "base/text.h"

#include <math.h>

static bool is_scalar(const cJSON *json)
{
    return cJSON_IsNumber(json) || cJSON_IsBool(json);
}

static double number_of(const cJSON *json)
{
    return cJSON_IsBool(json) ? cJSON_IsTrue(json) : json->valuedouble;
}

/* Finds the first difference, and adds the way to it to `path`, innermost first. */
static bool differs(const cJSON **actual, const cJSON **expected, double tolerance,
                    struct arena *arena, string_list *path)
{
    const cJSON *got = *actual;
    const cJSON *wanted = *expected;
    if (!got)
        return true;
    if (is_scalar(got) && is_scalar(wanted))
        return !(fabs(number_of(got) - number_of(wanted)) <= tolerance);
    const bool are_records = cJSON_IsObject(got) && cJSON_IsObject(wanted);
    const bool are_arrays = cJSON_IsArray(got) && cJSON_IsArray(wanted);
    if (!are_records && !(are_arrays && cJSON_GetArraySize(got) == cJSON_GetArraySize(wanted)))
        return are_arrays || !cJSON_Compare(got, wanted, true);

    const cJSON *next = got->child;
    int index = 0;
    JSON_EACH (item, wanted) {
        *actual = are_records ? json_get(got, item->string) : next;
        *expected = item;
        if (differs(actual, expected, tolerance, arena, path)) {
            APPEND(arena, *path,
                   are_records ? arena_format(arena, ".%s", item->string)
                               : arena_format(arena, "[%d]", index));
            return true;
        }
        next = next ? next->next : NULL;
        index++;
    }
    return false;
}

ph_status compare_json(struct arena *arena, const cJSON *actual, const cJSON *expected,
                       double tolerance, const char *where)
{
    string_list path = {0};
    struct text place = {.arena = arena};
    if (!differs(&actual, &expected, tolerance, arena, &path))
        return PH_OK;
    for (int i = path.count - 1; i >= 0; i--)
        text_add(&place, "%s", path.items[i]);
    if (cJSON_IsArray(actual) && cJSON_IsArray(expected))
        return INVALID("%s%s has %d items, not %d", where, text_string(&place),
                       cJSON_GetArraySize(actual), cJSON_GetArraySize(expected));
    return INVALID("%s%s is %s, not %s", where, text_string(&place),
                   actual ? json_brief(arena, actual) : "missing", json_brief(arena, expected));
}

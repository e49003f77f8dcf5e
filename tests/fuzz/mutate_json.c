/* Most changes to a document's bytes only break its syntax. Half of the time this changes its tree
 * instead, to reach the code behind the parser. */
#include "base/json.h"
#include "base/text.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

struct place {
    cJSON *parent, *item;
    int seen;
};

/* Each item is as likely as any other. */
static void choose(cJSON *parent, unsigned *seed, struct place *place)
{
    JSON_EACH (item, parent) {
        if (rand_r(seed) % ++place->seen == 0)
            *place = (struct place){parent, item, place->seen};
        choose(item, seed, place);
    }
}

static cJSON *odd_value(unsigned *seed)
{
    static const char *const values[] = {"0",          "-1",    "0.5",  "1e30",  "1e999",
                                         "2147483647", "32768", "null", "true",  "false",
                                         "[]",         "{}",    "\"\"", "\".\"", "[1,1]"};
    return cJSON_Parse(values[rand_r(seed) % COUNT_OF(values)]);
}

/* Removes an item, or puts a copy of another or an odd value in its place or beside it. */
static void change_tree(cJSON *json, unsigned *seed)
{
    struct place to = {0};
    struct place from = {0};
    choose(json, seed, &to);
    choose(json, seed, &from);
    if (!to.item || !from.item)
        return;
    cJSON *value = rand_r(seed) % 3 ? cJSON_Duplicate(from.item, true) : odd_value(seed);
    const int kind = rand_r(seed) % 4;
    const char *key = kind == 0 && from.item->string ? from.item->string : to.item->string;
    if (kind == 1)
        cJSON_Delete(value);
    else if (to.item->string)
        cJSON_AddItemToObject(to.parent, key, value);
    else
        cJSON_AddItemToArray(to.parent, value);
    if (kind != 0)
        cJSON_Delete(cJSON_DetachItemViaPointer(to.parent, to.item));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    cJSON *json = rand_r(&seed) % 2 ? cJSON_ParseWithLength((const char *)data, size) : NULL;
    change_tree(json, &seed);
    char *text = json ? cJSON_PrintUnformatted(json) : NULL;
    const size_t length = text && strlen(text) <= room ? strlen(text) : 0;
    if (length)
        memcpy(data, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    cJSON_free(text);
    cJSON_Delete(json);
    return length ? length : LLVMFuzzerMutate(data, size, room);
}

#include "model/written_list.h"

#include "base/error.h"
#include "base/text.h"
#include "model/type.h"
#include "model/value.h"

#include <math.h>

struct listing {
    const ph_record *record;
    uint8_t *records;
    const char *where;
    int count;
};

static bool store(const struct listing *listing, const ph_field *field, const double *numbers)
{
    struct value value = {0};
    memcpy(value.numbers, numbers, sizeof(double) * type_numbers(field->type));
    if (type_is_whole(field->type) && numbers[0] != floor(numbers[0])) {
        INVALID("%s: \"%s\" must be a whole number, not %.10g", listing->where, field->name,
                numbers[0]);
        return false;
    }
    if (!value_check_range(field->type, &value, -INFINITY, INFINITY, listing->where))
        return false;
    if (listing->records)
        value_pack(field->type, numbers,
                   listing->records + (size_t)listing->count * listing->record->size +
                       field->offset);
    return true;
}

static bool read_member(const struct listing *listing, const cJSON *member)
{
    const ph_record *record = listing->record;
    const ph_field *field = record_field(record, member->string);
    double numbers[PH_MAX_NUMBERS] = {cJSON_IsTrue(member)};
    const int count = cJSON_IsBool(member) ? 1 : value_gather_numbers(member, numbers, 0);
    struct guess guess = {.wanted = member->string};
    for (int i = 0; !field && i < record->field_count; i++)
        guess_consider(&guess, record->fields[i].name);
    if (!field)
        INVALID("%s: a %s has no field \"%s\"%s", listing->where, record->name, member->string,
                guess_hint(&guess));
    else if (count != type_numbers(field->type))
        INVALID("%s: \"%s\" must be %s%s", listing->where, field->name, type_form(field->type),
                json_number_hint(member));
    else
        return store(listing, field, numbers);
    return false;
}

static bool read_numbers(const struct listing *listing, const cJSON *json)
{
    const ph_record *record = listing->record;
    double numbers[PH_MAX_NUMBERS];
    const int count = cJSON_IsArray(json) ? value_gather_numbers(json, numbers, 0) : -1;
    int used = 0;
    for (int i = 0; i < record->field_count && used < count; i++) {
        const int needed = type_numbers(record->fields[i].type);
        if (used + needed <= count && !store(listing, &record->fields[i], numbers + used))
            return false;
        used += needed;
    }
    if (used == count && count > 0)
        return true;
    INVALID("%s: record %d must be an object such as {\"%s\": 1}, or the numbers of a %s's first "
            "fields, such as [x, y]%s",
            listing->where, listing->count + 1, record->fields[0].name, record->name,
            json_number_hint(json));
    return false;
}

static bool read_record(const struct listing *listing, const cJSON *json)
{
    if (!cJSON_IsObject(json))
        return read_numbers(listing, json);
    JSON_EACH (member, json)
        if (!read_member(listing, member))
            return false;
    return true;
}

static bool is_group(const cJSON *json)
{
    return cJSON_IsArray(json) && (cJSON_IsArray(json->child) || cJSON_IsObject(json->child));
}

static bool read_all(struct listing *listing, const cJSON *list)
{
    const ph_field *contour = record_field(listing->record, "contour");
    const bool has_groups = contour && is_group(list->child);
    double group = 0;
    JSON_EACH (item, list) {
        if (contour && is_group(item) != has_groups) {
            INVALID("%s mixes points and polygons; put each polygon in brackets of its own",
                    listing->where);
            return false;
        }
        for (const cJSON *json = has_groups ? item->child : item; json;
             json = has_groups ? json->next : NULL, listing->count++)
            if (!read_record(listing, json) || (has_groups && !store(listing, contour, &group)))
                return false;
        group++;
    }
    return true;
}

int written_list_read(const char *text, const ph_record *record, void *records, const char *where)
{
    struct listing listing = {record, records, .where = where};
    cJSON *list = cJSON_Parse(text);
    if (!list)
        error_out_of_memory();
    const bool is_right = list && read_all(&listing, list);
    cJSON_Delete(list);
    return is_right ? listing.count : -1;
}

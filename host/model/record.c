#include "model/record.h"

#include "base/error.h"
#include "base/text.h"
#include "model/type.h"
#include "model/value.h"

static int round_up(int number, int step)
{
    return (number + step - 1) / step * step;
}

ph_type record_field_type(struct arena *arena, const cJSON *json, const char *path)
{
    const char *where = arena_format(arena, "%s: field \"%s\"", path, json->string);
    if (!json_check_object(arena, json, "type help", where))
        return PH_TYPE_INT;
    const char *name = json_string(json, "type", where);
    const ph_type type = name ? type_named(name) : PH_TYPE_NONE;
    if (!is_identifier(json->string))
        INVALID("%s: a field's name may have only letters, digits and _", where);
    if (type >= PH_TYPE_BOOL && type <= PH_TYPE_RECT && type != PH_TYPE_BANG)
        return type;
    INVALID("%s needs a \"type\": bool, int, float, vec2, vec4, color or rect", where);
    return PH_TYPE_INT;
}

ph_record *record_of_fields(struct arena *arena, const char *name, const ph_field *fields,
                            int count)
{
    ph_field *placed = arena_copy(arena, fields, sizeof(*fields) * count);
    int size = 0;
    int alignment = 1;
    for (int i = 0; i < count; i++) {
        const int bytes = value_bytes(fields[i].type);
        placed[i].offset = round_up(size, bytes);
        size = placed[i].offset + bytes;
        alignment = bytes > alignment ? bytes : alignment;
    }
    return NEW(arena, ph_record, name, placed, count, round_up(size, alignment));
}

const ph_record *record_read(struct arena *arena, const char *path)
{
    const int errors = error_count();
    const cJSON *json = json_read(arena, path, NULL);
    if (!json || !json_check_version(json, path))
        return NULL;
    json_check_object(arena, json, "$schema pinhole name summary fields", path);
    const cJSON *declared = json_names(json, "fields", path);
    ph_field *fields = NEW_ARRAY(arena, ph_field, cJSON_GetArraySize(declared));
    int count = 0;
    JSON_EACH (item, declared)
        fields[count++] = (ph_field){item->string, .type = record_field_type(arena, item, path)};
    const ph_record *record =
        record_of_fields(arena, json_string(json, "name", path), fields, count);
    if (!record->name || !is_identifier(record->name) || !record->field_count)
        INVALID("%s: a record needs a \"name\" of letters, digits and _, and \"fields\"", path);
    return error_count() == errors ? record : NULL;
}

const ph_field *record_field(const ph_record *record, const char *name)
{
    for (int i = 0; i < record->field_count; i++)
        if (same(record->fields[i].name, name))
            return &record->fields[i];
    return NULL;
}

bool record_equal(const ph_record *a, const ph_record *b)
{
    bool equal = a->field_count == b->field_count;
    for (int i = 0; equal && i < a->field_count; i++)
        equal =
            same(a->fields[i].name, b->fields[i].name) && a->fields[i].type == b->fields[i].type;
    return equal;
}

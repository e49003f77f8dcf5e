#include "runtime/pin_json.h"

#include "model/format.h"
#include "model/list_record.h"

#include <math.h>

static void put_range(struct arena *arena, cJSON *json, const struct terminal *input)
{
    const struct pin *pin = input->pin;
    if (isfinite(input->min))
        json_put_number(arena, json, "min", input->min);
    if (isfinite(input->max))
        json_put_number(arena, json, "max", input->max);
    json_put(arena, json, "slider",
             cJSON_CreateDoubleArray((double[]){pin->slider_min, pin->slider_max}, 2));
}

static bool has_range(ph_type type)
{
    return type_numbers(type) && !type_is_switch(type) && type != PH_TYPE_ENUM &&
           type != PH_TYPE_MAT3;
}

/* `inner` is the node's pin behind a graph of that one node, and else the input's own. */
static void put_input(struct arena *arena, cJSON *json, const struct terminal *input,
                      const struct pin *inner)
{
    /* A node's pin stands for that of all nodes of its type. */
    const struct value *value = input->owner ? &input->pin->initial : &input->value;
    if (!type_is_data(input->pin->type) || *value->text)
        json_put(arena, json, "default", value_to_json(input->pin, value));
    if (value->vector)
        json_put_text(arena, json, "type", type_name(value->vector));
    if (input->pin->place)
        json_put_text(arena, json, "place", input->pin->place);
    if (has_range(input->pin->type))
        put_range(arena, json, input);
    if (input->pin->optional)
        json_put(arena, json, "optional", cJSON_CreateTrue());
    if (input->replans && !type_is_data(input->pin->type))
        json_put(arena, json, "replans", cJSON_CreateTrue());
    if (input->is_code && !type_is_data(input->pin->type))
        json_put(arena, json, "code", cJSON_CreateTrue());
    if (input->is_path && !type_is_data(input->pin->type))
        json_put(arena, json, "path", cJSON_CreateTrue());
    cJSON *formats =
        inner->format_count ? json_put(arena, json, "formats", cJSON_CreateArray()) : NULL;
    for (int i = 0; i < inner->format_count; i++)
        json_append(arena, formats, cJSON_CreateString(format_name(inner->formats[i])));
}

static void put_record(struct arena *arena, cJSON *json, const ph_record *record)
{
    json_put_text(arena, json, "record", record->name);
    json_put_number(arena, json, "record_size", record->size);
    cJSON *fields = json_section(arena, json, "fields");
    cJSON *offsets = json_put(arena, json, "offsets", cJSON_CreateArray());
    for (int i = 0; i < record->field_count; i++) {
        json_put_text(arena, fields, record->fields[i].name, type_name(record->fields[i].type));
        json_append(arena, offsets, cJSON_CreateNumber(record->fields[i].offset));
    }
}

void put_pin(struct arena *arena, cJSON *pins, const struct network *network,
             struct terminal *terminal, const struct node_type *type)
{
    const struct pin *pin = terminal->pin;
    const ph_record *record = terminal_record(network, terminal);
    cJSON *json = json_section(arena, pins, pin->name);
    json_put_text(arena, json, "type", type_name(pin->type));
    const struct pin *inner =
        type && !terminal->is_output ? pin_find(&type->inputs, pin->name) : pin;
    if (!terminal->is_output)
        put_input(arena, json, terminal, inner);
    if (pin->is_generic)
        json_put(arena, json, "generic", cJSON_CreateTrue());
    if (pin->options.count)
        json_put(arena, json, "options",
                 cJSON_CreateStringArray(pin->options.items, pin->options.count));
    const struct pin *own =
        type && terminal->is_output ? pin_find(&type->outputs, pin->name) : NULL;
    if (own && own->type == PH_TYPE_LIST && own->like.count && !own->adds && !own->record)
        json_put_text(arena, json, "record_of", own->like.items[0]);
    if (record)
        put_record(arena, json, record);
    json_put_text(arena, json, "help", pin->help);
}

void put_node(struct arena *arena, cJSON *json, const struct node_type *type)
{
    json_put_text(arena, json, "name", type->name);
    json_put_text(arena, json, "category", type->category);
    json_put_text(arena, json, "summary", type->summary);
    json_put_text(arena, json, "kind", node_kind_name(type->kind));
    json_put_text(arena, json, "folder", type->folder);
}

void put_pins(struct arena *arena, cJSON *json, const struct network *network,
              const struct node_type *type)
{
    cJSON *inputs = json_section(arena, json, "inputs");
    cJSON *outputs = json_section(arena, json, "outputs");
    EACH (input, network->inputs)
        put_pin(arena, inputs, network, input, type);
    EACH (output, network->outputs)
        put_pin(arena, outputs, network, output, type);
}

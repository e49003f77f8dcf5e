/* pinhole nodes. */
#include "cli/io/data.h"

#include <math.h>
#include <stdio.h>

static void add_range(cJSON *json, const ph_pin_info *pin)
{
    if (pin->type < PH_TYPE_INT || pin->type > PH_TYPE_RECT)
        return;
    if (isfinite(pin->min))
        cJSON_AddNumberToObject(json, "min", pin->min);
    if (isfinite(pin->max))
        cJSON_AddNumberToObject(json, "max", pin->max);
    cJSON_AddItemToObject(json, "slider",
                          cJSON_CreateDoubleArray((double[]){pin->slider_min, pin->slider_max}, 2));
}

static cJSON *pin_to_json(const ph_pin_info *pin, bool is_input)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", ph_type_name(pin->type));
    if (is_input && pin->type < PH_TYPE_IMAGE) {
        cJSON_AddItemToObject(json, "default",
                              pin->type >= PH_TYPE_ENUM ? cJSON_CreateString(pin->text)
                                                        : numbers_to_json(pin->type, pin->value));
        add_range(json, pin);
    }
    if (pin->option_count)
        cJSON_AddItemToObject(json, "options",
                              cJSON_CreateStringArray(pin->options, pin->option_count));
    if (is_input && pin->optional)
        cJSON_AddTrueToObject(json, "optional");
    if (is_input && pin->replans)
        cJSON_AddTrueToObject(json, "replans");
    cJSON *formats = is_input && pin->format_count ? cJSON_AddArrayToObject(json, "formats") : NULL;
    for (int i = 0; formats && i < pin->format_count; i++)
        cJSON_AddItemToArray(formats, cJSON_CreateString(ph_format_name(pin->formats[i])));
    if (pin->record)
        cJSON_AddStringToObject(json, "record", pin->record->name);
    cJSON *fields = pin->record ? cJSON_AddObjectToObject(json, "fields") : NULL;
    for (int i = 0; fields && i < pin->record->field_count; i++)
        cJSON_AddStringToObject(fields, pin->record->fields[i].name,
                                ph_type_name(pin->record->fields[i].type));
    cJSON_AddStringToObject(json, "help", pin->help);
    return json;
}

static void add_pins(struct arena *arena, cJSON *json, const ph_graph *graph, ph_pin_set set,
                     const char *node)
{
    cJSON *pins = cJSON_AddObjectToObject(json, set == PH_INPUTS ? "inputs" : "outputs");
    ph_pin_info pin;
    ph_pin_info inner;
    for (int i = 0; ph_graph_pin(graph, set, i, &pin) == PH_OK; i++) {
        /* A node's own pin knows its formats; the graph's pin around it takes them all. */
        if (node && ph_graph_find_pin(graph, set, arena_format(arena, "%s.%s", node, pin.name),
                                      &inner) == PH_OK) {
            pin.formats = inner.formats;
            pin.format_count = inner.format_count;
        }
        cJSON_AddItemToObject(pins, pin.name, pin_to_json(&pin, set == PH_INPUTS));
    }
}

/* `node` is NULL for a graph file. Gives NULL and an error if it cannot be opened. */
static cJSON *describe(struct arena *arena, ph_context *context, const char *name,
                       const ph_node_info *node)
{
    ph_graph *graph = NULL;
    if (from_library(ph_graph_create(context, &(ph_graph_desc){.path = name}, &graph)) != PH_OK)
        return NULL;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", name);
    if (node) {
        cJSON_AddStringToObject(json, "category", node->category);
        cJSON_AddStringToObject(json, "summary", node->summary);
        cJSON_AddStringToObject(json, "kind", node->kind);
        cJSON_AddStringToObject(json, "folder", node->folder);
    }
    add_pins(arena, json, graph, PH_INPUTS, node ? name : NULL);
    add_pins(arena, json, graph, PH_OUTPUTS, node ? name : NULL);
    ph_graph_destroy(graph);
    return json;
}

static const char *text_of(const cJSON *json, const char *key)
{
    const char *text = cJSON_GetStringValue(json_get(json, key));
    return text ? text : "";
}

static void print_member(const cJSON *pin, const char *key, const char *lead)
{
    const cJSON *member = json_get(pin, key);
    char *text = member ? cJSON_PrintUnformatted(member) : NULL;
    if (text)
        printf("%s%s", lead, text);
    cJSON_free(text);
}

static void print_pins(const cJSON *json, const char *key, const char *heading)
{
    const cJSON *pins = json_get(json, key);
    printf("\n%s\n", heading);
    JSON_EACH (pin, pins) {
        printf("  %-16s %s%s", pin->string, text_of(pin, "type"),
               json_get(pin, "optional") ? ", optional" : "");
        print_member(pin, "default", " = ");
        print_member(pin, "min", ", from ");
        print_member(pin, "max", ", up to ");
        print_member(pin, "options", ", one of ");
        print_member(pin, "formats", " as ");
        print_member(pin, "fields", " of ");
        printf(*text_of(pin, "help") ? "\n  %-16s %s\n" : "\n", "", text_of(pin, "help"));
    }
}

static ph_status describe_one(const struct options *options, ph_context *context)
{
    ph_node_info node;
    bool is_node = false;
    for (int i = 0; !is_node && ph_context_node(context, i, &node) == PH_OK; i++)
        is_node = same(node.name, options->subject);
    cJSON *json = describe(options->arena, context, options->subject, is_node ? &node : NULL);
    if (!json || options->json)
        return json ? write_json(json, "-") : error_status();
    if (is_node)
        printf("%s (%s, %s)\n%s\n", node.name, node.category, node.kind, node.summary);
    else
        printf("%s\n", options->subject);
    print_pins(json, "inputs", "Inputs");
    print_pins(json, "outputs", "Outputs");
    cJSON_Delete(json);
    return PH_OK;
}

ph_status command_nodes(const struct options *options)
{
    ph_context *context = NULL;
    TRY(open_context(options, &context));
    if (options->subject)
        return describe_one(options, context);

    cJSON *all = cJSON_CreateArray();
    const char *category = NULL;
    ph_node_info node;
    for (int i = 0; ph_context_node(context, i, &node) == PH_OK; i++) {
        cJSON *json = describe(options->arena, context, node.name, &node);
        if (!json) {
            fprintf(stderr, "warning: %s\n", error_text());
            error_clear();
            continue;
        }
        cJSON_AddItemToArray(all, json);
        if (!options->json && (!category || !same(category, node.category)))
            printf("%s%s\n", category ? "\n" : "", node.category);
        if (!options->json)
            printf("  %-22s %s\n", node.name, node.summary);
        category = node.category;
    }
    if (options->json)
        return write_json(all, "-");
    cJSON_Delete(all);
    return PH_OK;
}

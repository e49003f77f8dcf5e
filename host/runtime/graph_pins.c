/* Listing a graph's pins, and setting its values. */
#include "runtime/graph.h"

#include "base/text.h"

static const terminal_list *pin_set(const ph_graph *graph, ph_pin_set set)
{
    static const terminal_list none = {0};
    switch (graph ? set : -1) {
    case PH_INPUTS: return &graph->network->inputs;
    case PH_OUTPUTS: return &graph->network->outputs;
    case PH_NODE_OUTPUTS: return &graph->network->node_outputs;
    default: return &none;
    }
}

int32_t ph_graph_pin_count(const ph_graph *graph, ph_pin_set set)
{
    return pin_set(graph, set)->count;
}

static void describe_pin(const ph_graph *graph, struct terminal *terminal, ph_pin_info *info)
{
    const struct pin *pin = terminal->pin;
    *info = (ph_pin_info){
        .name = terminal->name,
        .help = pin->help,
        .type = pin->type,
        .optional = pin->optional,
        .text = terminal->value.text,
        .min = terminal->min,
        .max = terminal->max,
        .slider_min = pin->slider_min,
        .slider_max = pin->slider_max,
        .options = pin->options.items,
        .option_count = pin->options.count,
        .replans = terminal->replans,
        .record = registry_record(graph->network->registry, pin->record),
        .formats = pin->formats,
        .format_count = pin->format_count,
    };
    memcpy(info->value, terminal->value.numbers, sizeof(info->value));
    if (pin->type == PH_TYPE_ENUM)
        info->text = pin->options.items[(int)info->value[0]];
}

ph_status ph_graph_pin(const ph_graph *graph, ph_pin_set set, int32_t index, ph_pin_info *pin)
{
    ENTER(graph && pin);
    if (index < 0 || index >= pin_set(graph, set)->count)
        return INVALID("%s: there is no pin number %d", graph->network->path, index);
    describe_pin(graph, pin_set(graph, set)->items[index], pin);
    return PH_OK;
}

ph_status ph_graph_find_pin(const ph_graph *graph, ph_pin_set set, const char *name,
                            ph_pin_info *pin)
{
    ENTER(graph && name && pin);
    struct terminal *terminal =
        network_find(graph->network, name, set != PH_INPUTS, graph->network->path);
    if (terminal)
        describe_pin(graph, terminal, pin);
    return error_status();
}

static bool same_value(const struct value *a, const struct value *b)
{
    for (int i = 0; i < PH_MAX_NUMBERS; i++)
        if (a->numbers[i] != b->numbers[i])
            return false;
    return same(a->text, b->text);
}

static ph_status set_value(ph_graph *graph, struct terminal *terminal, const struct value *value)
{
    const bool changes = !same_value(&terminal->value, value);
    TRY(changes && terminal->replans ? graph_keep_proven(graph) : PH_OK);
    TRY(terminal_set(terminal, value));
    graph->is_stale |= changes && terminal->replans;
    graph_send_value(graph, terminal);
    return PH_OK;
}

ph_status ph_graph_set(ph_graph *graph, const char *pin, const double *numbers, int32_t count)
{
    ENTER(graph && pin && numbers);
    struct terminal *terminal = network_find(graph->network, pin, false, graph->network->path);
    struct value value;
    if (!terminal || !value_from_numbers(terminal->pin, numbers, count, &value, terminal->where))
        return PH_ERROR_INVALID;
    return set_value(graph, terminal, &value);
}

struct setting {
    struct arena arena;
    ph_graph *graph;
    struct terminal *terminal;
    const char *text;
};

bool pin_takes_as_word(const struct pin *pin, const char *text)
{
    return pin->type == PH_TYPE_STRING ||
           index_of(text, pin->options.items, pin->options.count) >= 0;
}

static void set_from_text(void *argument)
{
    struct setting *setting = argument;
    const struct pin *pin = setting->terminal->pin;
    const bool is_word = pin_takes_as_word(pin, setting->text);
    const cJSON *json = value_text_to_json(&setting->arena, setting->text, is_word);
    struct value value;
    if (value_from_json(&setting->arena, pin, json, &value, setting->terminal->where))
        set_value(setting->graph, setting->terminal, &value);
}

ph_status ph_graph_set_text(ph_graph *graph, const char *pin, const char *text)
{
    ENTER(graph && pin && text);
    struct setting setting = {.graph = graph, .text = text};
    setting.terminal = network_find(graph->network, pin, false, graph->network->path);
    if (setting.terminal)
        error_try(&setting.arena, set_from_text, &setting);
    arena_free(&setting.arena);
    return error_status();
}

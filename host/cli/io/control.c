#include "cli/io/control.h"

#include "base/os.h"
#include "base/text.h"
#include "cli/io/json_data.h"
#include "cli/io/preset_file.h"
#include "cli/status.h"

static const double follow_interval = 0.25; /* seconds */

static bool is_out_of_range(const cJSON *value, const ph_pin_info *pin)
{
    JSON_EACH (item, value)
        if (is_out_of_range(item, pin))
            return true;
    return cJSON_IsNumber(value) && !pin->option_count && ph_type_numbers(pin->type) &&
           ((float)value->valuedouble < (float)pin->min ||
            (float)value->valuedouble > (float)pin->max);
}

/* As from a controller, so that no value in the file can keep a show from starting. */
static void load_value(const struct control *control, const char *path, const cJSON *value)
{
    const char *text = json_line(control->arena, value);
    ph_pin_info pin;
    /* A string would take it as a bare word. */
    if (cJSON_IsNull(value))
        fprintf(stderr, "warning: %s: \"%s\" is null, and is not used\n", path, value->string);
    else if (ph_graph_find_pin(control->graph, PH_INPUTS, value->string, &pin) != PH_OK ||
             ph_graph_control_text(control->graph, value->string, text) != PH_OK)
        fprintf(stderr, "warning: %s: \"%s\" is not used, but stays in the file: %s\n", path,
                value->string, ph_error());
    else if (is_out_of_range(value, &pin))
        fprintf(stderr, "warning: %s: \"%s\" is %s, and is held to its range of %g to %g\n", path,
                value->string, text, pin.min, pin.max);
}

static bool is_assigned(const assignment_list *assignments, const char *pin)
{
    EACH (assignment, *assignments)
        if (same(assignment->pin, pin))
            return true;
    return false;
}

ph_status control_open(struct control *control, const struct options *options, ph_graph *graph)
{
    const cJSON *values = NULL;
    *control = (struct control){options->arena, .graph = graph};
    if (options->preset)
        TRY(preset_file_open(options->arena, options->preset, &control->preset, &values));
    JSON_EACH (value, values) {
        if (is_assigned(&options->values, value->string) ||
            is_assigned(&options->inputs, value->string))
            fprintf(stderr, "warning: %s: \"%s\" is not used, because the command line gives it\n",
                    options->preset, value->string);
        else
            load_value(control, options->preset, value);
    }
    return PH_OK;
}

/* A pin that an edit has removed keeps its last value. */
static ph_status keep_value(const struct control *control, const char *name, bool is_just_set)
{
    ph_pin_info pin;
    if (ph_graph_find_pin(control->graph, PH_INPUTS, name, &pin) != PH_OK)
        return PH_OK;
    cJSON *value = input_to_json(&pin);
    if (!value)
        return error_out_of_memory();
    const ph_status status = is_just_set ? preset_file_put(control->preset, name, value)
                                         : preset_file_follow(control->preset, name, value);
    cJSON_Delete(value);
    return status;
}

static ph_status note_change(struct control *control, const ph_pin_info *pin)
{
    string_list *pins = &control->changed_pins;
    if (!control->preset || pin->type == PH_TYPE_BANG)
        return PH_OK;
    if (index_of(pin->name, pins->items, pins->count) < 0)
        APPEND(control->arena, *pins, arena_format(control->arena, "%s", pin->name));
    return keep_value(control, pin->name, true);
}

ph_status control_set(struct control *control, const char *pin, struct control_value value)
{
    ph_graph *graph = control->graph;
    ph_pin_info info;
    TRY(from_library(ph_graph_find_pin(graph, PH_INPUTS, pin, &info)));
    if (info.is_code && !value.may_be_code)
        return INVALID("\"%s\" is code or a path, which is never taken from the network", pin);
    TRY(from_library(value.text ? ph_graph_control_text(graph, pin, value.text)
                                : ph_graph_control(graph, pin, value.numbers, value.count)));
    return note_change(control, &(ph_pin_info){.name = pin, .type = info.type});
}

ph_status control_save_all(struct control *control)
{
    ph_pin_info pin;
    if (!control->preset)
        return INVALID("there is nowhere to save to; start with --preset FILE");
    for (int i = 0; ph_graph_pin(control->graph, PH_INPUTS, i, &pin) == PH_OK; i++)
        if (input_has_plain_value(&pin))
            TRY(note_change(control, &pin));
    return PH_OK;
}

static void keep_changed_values(struct control *control)
{
    control->followed = os_seconds();
    EACH (pin, control->changed_pins)
        keep_value(control, pin, false);
}

void control_follow(struct control *control)
{
    if (os_seconds() > control->followed + follow_interval)
        keep_changed_values(control);
}

ph_status control_finish(struct control *control)
{
    keep_changed_values(control);
    return control->preset ? preset_file_finish(control->preset) : PH_OK;
}

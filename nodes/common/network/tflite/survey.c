#include "network/tflite/survey.h"

#include "base/text.h"
#include "network/tflite/operators.h"

enum {
    SCHEMA_VERSION = 3,
    MAX_PORTS = 256,                           /* on each side */
    MAX_STORED_OPERATORS = 4 * MAX_OPERATIONS, /* most of which only convert weights */
    MAX_LINKS = 1 << 19,                       /* the inputs and outputs of all operators */
    MAX_NAMED = 64,                            /* unsupported operators, so that the message fits */
};

struct survey {
    struct arena *arena;
    const char *path;
    const struct tflite_file *file;
    int64_t links;
    struct map seen; /* the names of unsupported operators */
    struct text unsupported;
    const char *quantized_type; /* of a tensor that is no constant */
};

static bool are_tensors(const struct survey *survey, struct tflite_ints indices, int least)
{
    for (int i = 0; i < indices.count; i++)
        if (indices.at[i] < least || indices.at[i] >= survey->file->tensor_count)
            return false;
    return true;
}

static void note_quantized(struct survey *survey, struct tflite_ints indices)
{
    for (int i = 0; i < indices.count && !survey->quantized_type; i++) {
        const struct tflite_tensor tensor = tflite_file_tensor(survey->file, indices.at[i]);
        if (tflite_is_quantized(&tensor))
            survey->quantized_type = tflite_type_name(tensor.type);
    }
}

static void note_unsupported(struct survey *survey, const char *name)
{
    if (survey->seen.count > MAX_NAMED || map_get(&survey->seen, name))
        return;
    map_put(survey->arena, &survey->seen, name, survey);
    text_add(&survey->unsupported, "%s%s", survey->seen.count > 1 ? ", " : "",
             survey->seen.count > MAX_NAMED ? "and more" : name);
}

static ph_status survey_operator(struct survey *survey, int index)
{
    const struct tflite_operator stored = tflite_file_operator(survey->file, index);
    survey->links += (int64_t)stored.inputs.count + stored.outputs.count;
    if (survey->links > MAX_LINKS)
        return INVALID("%s: its operators have more than the limit of %d inputs and outputs",
                       survey->path, MAX_LINKS);
    if (stored.code < 0)
        return INVALID("%s: damaged: operator %d is of no kind", survey->path, index);
    const char *name = tflite_operator_name(survey->arena, &stored);
    if (!tflite_rule_named(name)) {
        note_unsupported(survey, name);
        return PH_OK;
    }
    if (!are_tensors(survey, stored.inputs, -1) || !are_tensors(survey, stored.outputs, 0) ||
        stored.outputs.count == 0)
        return INVALID("%s: damaged: operator %d (%s) needs a tensor that is not there",
                       survey->path, index, name);
    if (!same(name, "DENSIFY")) /* whose output is still weights */
        note_quantized(survey, stored.outputs);
    return PH_OK;
}

static ph_status survey_ports(struct survey *survey, struct tflite_ints ports, const char *side)
{
    if (ports.count == 0 || ports.count > MAX_PORTS)
        return INVALID("%s: has %d %ss, and must have 1 to %d", survey->path, ports.count, side,
                       MAX_PORTS);
    if (!are_tensors(survey, ports, 0))
        return INVALID("%s: damaged: an %s is a tensor that is not there", survey->path, side);
    note_quantized(survey, ports);
    return PH_OK;
}

ph_status tflite_survey(struct arena *arena, const char *path, const struct tflite_file *file)
{
    if (file->version != SCHEMA_VERSION)
        return INVALID("%s: is of version %u of TFLite's format, and only %d is supported", path,
                       (unsigned)file->version, SCHEMA_VERSION);
    if (file->tensor_count > MAX_TENSORS || file->operator_count > MAX_STORED_OPERATORS)
        return INVALID("%s: has %d tensors and %d operators, and the limits are %d and %d", path,
                       file->tensor_count, file->operator_count, MAX_TENSORS, MAX_STORED_OPERATORS);
    struct survey survey = {arena, path, file, .unsupported = {.arena = arena}};
    TRY(survey_ports(&survey, file->inputs, "input"));
    TRY(survey_ports(&survey, file->outputs, "output"));
    for (int i = 0; i < file->operator_count; i++)
        TRY(survey_operator(&survey, i));

    ph_status status = PH_OK;
    if (survey.quantized_type)
        status = INVALID("%s: is fully quantised, to %s, which is not supported; export it as "
                         "float32 or float16, or with only its weights quantised",
                         path, survey.quantized_type);
    if (survey.seen.count > 0)
        status = INVALID("%s: has operators that are not supported: %s", path,
                         text_string(&survey.unsupported));
    return status;
}

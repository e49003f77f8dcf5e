/* Running a frame, and sending its results from the outlets. */
#include "object.h"

#include <m_imp.h>

enum { MAX_ATOMS = 1 + 1024 }; /* an index, and a row or record */

/* PH_TYPE_NONE for an output that nothing listens to, and that is therefore left on the device. */
static ph_type wanted_type(const struct object *object, int index)
{
    t_outlet *outlet = NULL;
    ph_pin_info pin;
    const bool is_wanted =
        obj_starttraverseoutlet(&object->pd, &outlet, index) &&
        ph_graph_find_pin(object->graph, PH_OUTPUTS, object->outputs[index].pin, &pin) == PH_OK;
    return is_wanted ? pin.type : PH_TYPE_NONE;
}

static t_float number_at(const char *data, ph_format format, int index)
{
    switch (format) {
    case PH_FORMAT_U8: return ((const uint8_t *)data)[index];
    case PH_FORMAT_R32I: return (t_float)((const int32_t *)data)[index];
    case PH_FORMAT_F64:
    case PH_FORMAT_C64: return (t_float)((const double *)data)[index];
    default: return ((const float *)data)[index];
    }
}

/* Returns the new count, which is past MAX_ATOMS if they did not fit. */
static int append(t_atom *atoms, int count, const char *data, ph_format format, int numbers)
{
    for (int i = 0; i < numbers && count + i < MAX_ATOMS; i++)
        SETFLOAT(&atoms[count + i], number_at(data, format, i));
    return count + numbers;
}

static int append_row(t_atom *atoms, int count, const ph_result *result, int row)
{
    const char *data = (const char *)result->data + row * result->stride;
    const ph_format format = result->shape.format;
    const bool is_complex = format == PH_FORMAT_C32 || format == PH_FORMAT_C64;
    if (result->shape.type == PH_TYPE_MATRIX)
        return append(atoms, count, data, format, result->shape.width * (is_complex ? 2 : 1));
    for (int i = 0; i < result->record->field_count; i++) {
        const ph_field *field = &result->record->fields[i];
        const bool is_whole = field->type == PH_TYPE_INT || field->type == PH_TYPE_BOOL;
        count = append(atoms, count, data + field->offset,
                       is_whole ? PH_FORMAT_R32I : PH_FORMAT_F32, ph_type_numbers(field->type));
    }
    return count;
}

static void send_rows(const struct port *output, const ph_result *result)
{
    t_atom atoms[MAX_ATOMS];
    SETFLOAT(atoms, (t_float)result->shape.height);
    outlet_anything(output->outlet, gensym("count"), 1, atoms);
    for (int row = 0; row < result->shape.height; row++) {
        SETFLOAT(atoms, (t_float)row);
        const int count = append_row(atoms, 1, result, row);
        if (count > MAX_ATOMS) {
            complain(output->object, "a row of more than 1024 numbers cannot be sent");
            return;
        }
        outlet_list(output->outlet, &s_list, count, atoms);
    }
}

static void send_value(const struct port *output, const ph_result *result)
{
    t_atom atoms[PH_MAX_NUMBERS];
    const ph_type type = result->shape.type;
    const int count =
        append(atoms, 0, (const char *)result->value, PH_FORMAT_F64, ph_type_numbers(type));
    if (type == PH_TYPE_BANG && result->value[0])
        outlet_bang(output->outlet);
    else if (type != PH_TYPE_BANG && count == 1)
        outlet_float(output->outlet, (t_float)result->value[0]);
    else if (count > 1)
        outlet_list(output->outlet, &s_list, count, atoms);
}

/* This waits, because a patch expects the answer before the message that asked for it returns. */
static void send_result(const struct port *output)
{
    ph_result result;
    const ph_status status = ph_graph_read(output->object->graph, output->pin, true, &result);
    if (status != PH_OK)
        graph_ok(output->object, status);
    else if (result.shape.type == PH_TYPE_LIST || result.shape.type == PH_TYPE_MATRIX)
        send_rows(output, &result);
    else
        send_value(output, &result);
}

static bool submit(struct object *object, const ph_type *wanted)
{
    for (int i = 0; i < object->output_count; i++) {
        /* Left bound, an outlet that has lost its cord would refuse the next change of size. */
        if (wanted[i] != PH_TYPE_IMAGE)
            texture_release(&object->outputs[i]);
        else if (!texture_prepare(&object->outputs[i]))
            return false;
    }
    if (!graph_ok(object, ph_graph_wait(object->graph, PH_FRAMES_IN_FLIGHT - 1)) ||
        !textures_begin(object))
        return false;
    const bool is_submitted = graph_ok(object, ph_graph_submit(object->graph, NULL));
    return textures_end(object) && is_submitted;
}

void run_frame(struct object *object)
{
    ph_type wanted[MAX_PORTS] = {0};
    for (int i = 0; i < object->output_count; i++)
        wanted[i] = wanted_type(object, i);
    if (!submit(object, wanted))
        return;

    object->is_sending = true;
    for (int i = object->output_count - 1; i >= 0; i--) {
        if (wanted[i] == PH_TYPE_IMAGE)
            texture_send(&object->outputs[i]);
        else if (wanted[i] != PH_TYPE_NONE)
            send_result(&object->outputs[i]);
    }
    object->is_sending = false;
    /* Kernels are rebuilt in the background, and only this says if that has failed. */
    graph_ok(object, ph_graph_prepare(object->graph));
    if (!object->has_complained)
        object->complaints[0] = '\0';
    object->has_complained = false;
}

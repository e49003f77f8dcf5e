/* The numbers in a result's rows and records, so that no host has to know how they lie. */
#include "model/format.h"
#include "model/record.h"
#include "model/type.h"
#include "model/value.h"

const ph_field *ph_record_field(const ph_record *record, const char *name)
{
    return record && name ? record_field(record, name) : NULL;
}

static const uint8_t *row_of(const ph_result *result, int32_t row)
{
    const bool is_there = result && result->data && row >= 0 && row < result->shape.height;
    return is_there ? (const uint8_t *)result->data + row * result->stride : NULL;
}

int32_t ph_result_field(const ph_result *result, int32_t row, const ph_field *field,
                        double *numbers)
{
    const uint8_t *record = row_of(result, row);
    if (!record || !result->record || !field || !numbers)
        return 0;
    value_unpack(field->type, record + field->offset, numbers);
    return type_numbers(field->type);
}

static int32_t unpack_record(const ph_result *result, int32_t row, double *numbers, int32_t room)
{
    int32_t count = 0;
    for (int i = 0; i < result->record->field_count; i++) {
        double own[PH_MAX_NUMBERS];
        const int32_t own_count = ph_result_field(result, row, &result->record->fields[i], own);
        for (int n = 0; n < own_count; n++, count++)
            if (count < room)
                numbers[count] = own[n];
    }
    return count;
}

static double element_at(ph_format format, const void *row, int32_t index)
{
    switch (format) {
    case PH_FORMAT_U8: return ((const uint8_t *)row)[index];
    case PH_FORMAT_F64:
    case PH_FORMAT_C64: return ((const double *)row)[index];
    default: return ((const float *)row)[index];
    }
}

int32_t ph_result_row(const ph_result *result, int32_t row, double *numbers, int32_t room)
{
    const uint8_t *data = row_of(result, row);
    if (!data || result->shape.type == PH_TYPE_IMAGE || (!numbers && room > 0))
        return 0;
    if (result->record)
        return unpack_record(result, row, numbers, room);
    const ph_format format = result->shape.format;
    const bool is_complex = format == PH_FORMAT_C32 || format == PH_FORMAT_C64;
    const int32_t count = result->shape.width * (is_complex ? 2 : 1);
    for (int32_t i = 0; i < count && i < room; i++)
        numbers[i] = element_at(format, data, i);
    return count;
}

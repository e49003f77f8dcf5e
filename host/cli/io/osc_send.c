#include "cli/io/osc_send.h"

#include "base/error.h"
#include "cli/io/json_data.h"
#include "cli/io/osc_bundle.h"
#include "cli/io/pixels.h"

#include <string.h>

struct osc_sender {
    struct osc_line line;
    bool is_tuio;
    struct tuio_source source;
    const char *path, *count_path, *item_path;
};

ph_status osc_open(struct arena *arena, const char *url, const ph_pin_info *pin,
                   struct osc_sender **result)
{
    struct osc_sender *sender = *result = NEW(arena, struct osc_sender, .is_tuio = url[0] == 't');
    const char *path = NULL;
    TRY(osc_line_open(arena, url, sender->is_tuio ? "3333" : NULL, &sender->line, &path));
    if (pin->type == PH_TYPE_IMAGE)
        return INVALID("%s: \"%s\" is an image, and OSC takes values, lists and matrices", url,
                       pin->name);
    if (sender->is_tuio)
        return tuio_open(&sender->source, url, path + (*path == '/'), pin);

    char *own_path = arena_format(arena, "/pinhole/%s", pin->name);
    for (char *c = own_path; *c; c++)
        *c = (char)(*c == '.' ? '/' : strchr(" #*,?[]{}", *c) ? '_' : *c);
    sender->path = strlen(path) > 1 ? path : own_path;
    sender->count_path = arena_format(arena, "%s/count", sender->path);
    sender->item_path = arena_format(arena, "%s/item", sender->path);
    return PH_OK;
}

static ph_status send_rows(struct osc_sender *sender, const ph_result *result)
{
    double numbers[PH_MAX_NUMBERS] = {0};
    lo_message message = NULL;
    TRY(osc_begin(&sender->line, sender->count_path, &message));
    lo_message_add_int32(message, result->shape.height);
    for (int row = 0; row < result->shape.height; row++) {
        if (osc_bundle_bytes(&sender->line) > OSC_FULL_BUNDLE_BYTES)
            osc_flush(&sender->line);
        TRY(osc_begin(&sender->line, sender->item_path, &message));
        lo_message_add_int32(message, row);
        for (int i = 0; result->record && i < result->record->field_count; i++) {
            ph_result_field(result, row, &result->record->fields[i], numbers);
            osc_add_numbers(message, result->record->fields[i].type, numbers);
        }
        for (int i = 0;
             !result->record && i < result->shape.width * channels_of(result->shape.format); i++)
            lo_message_add_float(message, (float)result_at(result, 0, row, i));
    }
    return PH_OK;
}

static ph_status send_value(struct osc_sender *sender, const ph_result *result,
                            const ph_pin_info *pin)
{
    lo_message message = NULL;
    TRY(osc_begin(&sender->line, sender->path, &message));
    if (result_option(result, pin))
        lo_message_add_string(message, result_option(result, pin));
    else
        osc_add_numbers(message, result->shape.type, result->value);
    return PH_OK;
}

ph_status osc_send(struct osc_sender *sender, const ph_result *result, const ph_pin_info *pin,
                   const struct osc_scale *scale)
{
    if (sender->is_tuio)
        return tuio_send(&sender->source, &sender->line, result, *scale);
    TRY(result->data ? send_rows(sender, result) : send_value(sender, result, pin));
    osc_flush(&sender->line);
    return PH_OK;
}

#include "cli/io/osc.h"

#include "cli/io/data.h"

#include <lo/lo.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A bundle is sent when it passes this, so that it fits one Ethernet frame as a rule. */
enum { FULL_BUNDLE_BYTES = 1200, MAX_ALIVE = 10000 };
static const double turn = 6.283185307179586;

struct osc_sender {
    const char *url;
    bool is_tuio;
    lo_address address;
    const char *path, *count_path, *item_path;
    lo_bundle bundle;
    bool is_failing;
};

static void free_address(void *address)
{
    lo_address_free(address);
}

static bool is_tracked(const ph_record *record)
{
    return record && find_field(record, "id") && find_field(record, "x") && find_field(record, "y");
}

ph_status osc_open(struct arena *arena, const char *url, const ph_pin_info *pin,
                   struct osc_sender **result)
{
    struct osc_sender *sender = *result =
        NEW(arena, struct osc_sender, url, .is_tuio = url[0] == 't');
    const char *place = strstr(url, "//") + 2;
    const char *path = place + strcspn(place, "/");
    const char *host = NULL;
    const char *port = sender->is_tuio ? "3333" : NULL;
    if (!split_place(arena, arena_string(arena, place, path - place), &host, &port) || !host)
        return INVALID("%s needs a host and a port, as in osc://localhost:9000", url);
    if (pin->type == PH_TYPE_IMAGE)
        return INVALID("%s: \"%s\" is an image, and OSC takes values, lists and matrices", url,
                       pin->name);
    if (sender->is_tuio && !is_tracked(pin->record))
        return INVALID("%s: TUIO needs a list with id, x and y, such as BlobTracker gives", url);

    char *own_path = arena_format(arena, "/pinhole/%s", pin->name);
    for (char *c = own_path; *c; c++)
        *c = (char)(*c == '.' ? '/' : strchr(" #*,?[]{}", *c) ? '_' : *c);
    sender->path = strlen(path) > 1 ? path : own_path;
    sender->count_path = arena_format(arena, "%s/count", sender->path);
    sender->item_path = arena_format(arena, "%s/item", sender->path);
    sender->address = arena_own(arena, lo_address_new(host, port), free_address);
    return PH_OK;
}

/* Nobody may be listening yet, and the network may come back, so a show goes on regardless. */
static void flush(struct osc_sender *sender)
{
    if (!sender->bundle)
        return;
    const bool has_failed = lo_send_bundle(sender->address, sender->bundle) < 0;
    if (has_failed && !sender->is_failing)
        fprintf(stderr, "warning: %s: %s\n", sender->url, lo_address_errstr(sender->address));
    sender->is_failing = has_failed;
    lo_bundle_free_recursive(sender->bundle);
    sender->bundle = NULL;
}

static bool is_full(const struct osc_sender *sender)
{
    return sender->bundle && lo_bundle_length(sender->bundle) > FULL_BUNDLE_BYTES;
}

static ph_status begin_message(struct osc_sender *sender, const char *path, lo_message *message)
{
    sender->bundle = sender->bundle ? sender->bundle : lo_bundle_new(LO_TT_IMMEDIATE);
    *message = sender->bundle ? lo_message_new() : NULL;
    return *message && lo_bundle_add_message(sender->bundle, path, *message) == 0
               ? PH_OK
               : error_out_of_memory();
}

static void add_numbers(lo_message message, ph_type type, const double *numbers)
{
    for (int i = 0; i < ph_type_numbers(type); i++) {
        if (type <= PH_TYPE_INT)
            lo_message_add_int32(message, (int32_t)numbers[i]);
        else
            lo_message_add_float(message, (float)numbers[i]);
    }
}

static ph_status send_rows(struct osc_sender *sender, const ph_result *result)
{
    double numbers[PH_MAX_NUMBERS] = {0};
    lo_message message = NULL;
    TRY(begin_message(sender, sender->count_path, &message));
    lo_message_add_int32(message, result->shape.height);
    for (int row = 0; row < result->shape.height; row++) {
        if (is_full(sender))
            flush(sender);
        TRY(begin_message(sender, sender->item_path, &message));
        lo_message_add_int32(message, row);
        for (int i = 0; result->record && i < result->record->field_count; i++) {
            field_numbers(result, row, &result->record->fields[i], numbers);
            add_numbers(message, result->record->fields[i].type, numbers);
        }
        for (int i = 0;
             !result->record && i < result->shape.width * channels_of(result->shape.format); i++)
            lo_message_add_float(message, (float)result_at(result, 0, row, i));
    }
    return PH_OK;
}

/* One number of a field, or 0 if the record has no such field. */
static double field_of(const ph_result *result, int row, const char *name, int index)
{
    double numbers[PH_MAX_NUMBERS] = {0};
    const ph_field *field = find_field(result->record, name);
    if (field)
        field_numbers(result, row, field, numbers);
    return numbers[index];
}

/* A blob is the ellipse of its area and elongation. Accelerations and spin are not known. */
static void add_tuio_set(lo_message message, const ph_result *result, int row,
                         const struct osc_scale *scale, bool is_blob)
{
    const double area = field_of(result, row, "area", 0);
    const double elongation = fmax(field_of(result, row, "elongation", 0), 1);
    const double breadth = sqrt(8 * area / turn / elongation);
    const double place[2] = {(field_of(result, row, "x", 0) + 0.5) / scale->width,
                             (field_of(result, row, "y", 0) + 0.5) / scale->height};
    const double outline[4] = {fmod(field_of(result, row, "angle", 0) + 360, 360) / 360 * turn,
                               breadth * elongation / scale->width, breadth / scale->height,
                               area / scale->width / scale->height};
    const double velocity[2] = {
        field_of(result, row, "velocity", 0) * scale->frames_per_second / scale->width,
        field_of(result, row, "velocity", 1) * scale->frames_per_second / scale->height};
    lo_message_add(message, "si", "set", (int32_t)field_of(result, row, "id", 0));
    add_numbers(message, PH_TYPE_VEC2, place);
    add_numbers(message, is_blob ? PH_TYPE_VEC4 : PH_TYPE_NONE, outline);
    add_numbers(message, PH_TYPE_VEC2, velocity);
    for (int unknown = is_blob ? 3 : 1; unknown > 0; unknown--)
        lo_message_add_float(message, 0);
}

/* TUIO 1.1: every bundle has a source, all that are alive, some of their states, and the frame. */
static ph_status send_tuio(struct osc_sender *sender, const ph_result *result,
                           const struct osc_scale *scale, bool is_blob)
{
    const char *profile = is_blob ? "/tuio/2Dblb" : "/tuio/2Dcur";
    const int count = result->shape.height < MAX_ALIVE ? result->shape.height : MAX_ALIVE;
    lo_message message = NULL;
    int row = 0;
    do {
        TRY(begin_message(sender, profile, &message));
        lo_message_add(message, "ss", "source", "pinhole");
        TRY(begin_message(sender, profile, &message));
        lo_message_add_string(message, "alive");
        for (int i = 0; i < count; i++)
            lo_message_add_int32(message, (int32_t)field_of(result, i, "id", 0));
        /* The more are alive, the more states are worth that list. */
        for (const int first = row; row < count && (!is_full(sender) || row - first < count / 12);
             row++) {
            TRY(begin_message(sender, profile, &message));
            add_tuio_set(message, result, row, scale, is_blob);
        }
        TRY(begin_message(sender, profile, &message));
        lo_message_add(message, "si", "fseq", (int32_t)(result->frame % INT32_MAX + 1));
        flush(sender);
    } while (row < count);
    return PH_OK;
}

ph_status osc_send(struct osc_sender *sender, const ph_result *result, const ph_pin_info *pin,
                   const struct osc_scale *scale)
{
    lo_message message = NULL;
    if (sender->is_tuio) {
        TRY(send_tuio(sender, result, scale, false));
        return find_field(result->record, "area") ? send_tuio(sender, result, scale, true) : PH_OK;
    }
    TRY(result->data ? send_rows(sender, result) : begin_message(sender, sender->path, &message));
    if (message && result_option(result, pin))
        lo_message_add_string(message, result_option(result, pin));
    else if (message)
        add_numbers(message, result->shape.type, result->value);
    flush(sender);
    return PH_OK;
}

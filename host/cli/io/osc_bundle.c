#include "cli/io/osc_bundle.h"

#include "cli/io/osc_address.h"

#include <stdio.h>

static void free_address(void *address)
{
    lo_address_free(address);
}

ph_status osc_line_open(struct arena *arena, const char *url, const char *usual_port,
                        struct osc_line *line, const char **path)
{
    const char *place = strstr(url, "//") + 2;
    *path = place + strcspn(place, "/");
    *line = (struct osc_line){url, .port = usual_port};
    if (!split_place(arena, arena_string(arena, place, *path - place), &line->host, &line->port) ||
        !line->host)
        return INVALID("%s needs a host and a port, as in osc://localhost:9000", url);
    line->address = arena_own(arena, lo_address_new(line->host, line->port), free_address);
    return PH_OK;
}

ph_status osc_begin(struct osc_line *line, const char *path, lo_message *message)
{
    line->bundle = line->bundle ? line->bundle : lo_bundle_new(LO_TT_IMMEDIATE);
    *message = line->bundle ? lo_message_new() : NULL;
    return *message && lo_bundle_add_message(line->bundle, path, *message) == 0
               ? PH_OK
               : error_out_of_memory();
}

void osc_add_numbers(lo_message message, ph_type type, const double *numbers)
{
    for (int i = 0; i < ph_type_numbers(type); i++) {
        if (ph_type_is_whole(type))
            lo_message_add_int32(message, (int32_t)numbers[i]);
        else
            lo_message_add_float(message, (float)numbers[i]);
    }
}

size_t osc_bundle_bytes(const struct osc_line *line)
{
    return line->bundle ? lo_bundle_length(line->bundle) : 0;
}

/* Nobody may be listening yet, and the network may come back, so a show goes on regardless. */
void osc_flush(struct osc_line *line)
{
    if (!line->bundle)
        return;
    const bool has_failed = lo_send_bundle(line->address, line->bundle) < 0;
    if (has_failed && !line->is_failing)
        fprintf(stderr, "warning: %s: %s\n", line->url, lo_address_errstr(line->address));
    line->is_failing = has_failed;
    lo_bundle_free_recursive(line->bundle);
    line->bundle = NULL;
}

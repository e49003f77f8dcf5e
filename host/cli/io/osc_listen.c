/* liblo's own server listens on every interface, so the socket is ours and only parsing is its. */
#include "cli/io/osc_listen.h"

#include "base/json.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/io/osc_address.h"
#include "cli/io/udp.h"
#include "cli/status.h"

#include <lo/lo.h>

#define PREFIX "/pinhole/"
enum {
    MAX_PACKET = 65536,
    PACKETS_A_FRAME = 1000,
    BUNDLE_HEADER = 16,
    MAX_NESTING = 8,
    NAME_BYTES = 512,
    WARNINGS_A_SECOND = 5,
};

struct osc_listener {
    int socket;
    double second;         /* when the present second of warnings began */
    int warning_count;     /* in it */
    uint64_t last_warning; /* a hash */
    uint32_t packet[MAX_PACKET / sizeof(uint32_t)];
};

static void close_listener(void *listener)
{
    udp_close(((struct osc_listener *)listener)->socket);
}

ph_status osc_listen(struct arena *arena, const char *place, struct osc_listener **result)
{
    const char *host = "127.0.0.1";
    const char *port = NULL;
    if (!split_place(arena, place, &host, &port))
        return INVALID("--listen needs PORT or HOST:PORT, not \"%s\"", place);
    struct osc_listener *listener = NEW_ARRAY(arena, struct osc_listener, 1);
    listener->socket = udp_listen(host, port);
    if (listener->socket < 0)
        return file_error(PH_ERROR_DEVICE, arena_format(arena, "listening on %s:%s", host, port));
    *result = arena_own(arena, listener, close_listener);
    return PH_OK;
}

/* A fader sends a hundred wrong messages a second as readily as one. */
static void warn(struct osc_listener *listener)
{
    const uint64_t hash = hash_bytes(HASH_SEED, error_text(), strlen(error_text()));
    if (os_seconds() > listener->second + 1) {
        listener->second = os_seconds();
        listener->warning_count = 0;
        listener->last_warning = 0;
    }
    if (hash != listener->last_warning && listener->warning_count++ < WARNINGS_A_SECOND)
        fprintf(stderr, "warning: OSC: %s\n", error_text());
    listener->last_warning = hash;
    error_clear();
}

/* liblo knows neither the tag of a colour nor the brackets of an array. Each gets a tag that has
 * as many bytes: MIDI's, and nil's. MIDI itself becomes a character's, which no pin takes. */
static void retag(uint8_t *data, size_t size)
{
    const size_t tags = strnlen((const char *)data, size) / 4 * 4 + 4;
    for (size_t at = tags; at < size && data[at]; at++) {
        if (data[at] == LO_MIDI)
            data[at] = LO_CHAR;
        else if (data[at] == 'r')
            data[at] = LO_MIDI;
        else if (data[at] == '[' || data[at] == ']')
            data[at] = LO_NIL;
    }
}

/* Returns the count, which stops just past what any pin takes, or -1 if one is no number. */
static int gather_numbers(lo_message message, double numbers[PH_MAX_NUMBERS + 4])
{
    const char *types = lo_message_get_types(message);
    lo_arg **arguments = lo_message_get_argv(message);
    int count = 0;
    for (int i = 0; types[i] && count <= PH_MAX_NUMBERS; i++) {
        if (lo_is_numerical_type(types[i]))
            numbers[count++] = (double)lo_hires_val(types[i], arguments[i]);
        else if (types[i] == LO_TRUE || types[i] == LO_FALSE || types[i] == LO_INFINITUM)
            numbers[count++] = types[i] != LO_FALSE;
        else if (types[i] == LO_MIDI)
            for (int channel = 0; channel < 4; channel++)
                numbers[count++] = ((const uint8_t *)arguments[i])[channel] / 255.0;
        else if (types[i] != LO_NIL)
            return -1;
    }
    return count;
}

/* In quotes, so that text which looks like JSON stays as it is. */
static ph_status set_string(ph_graph *graph, const char *pin, const char *text)
{
    cJSON *json = cJSON_CreateString(text);
    char *quoted = json ? cJSON_PrintUnformatted(json) : NULL;
    const ph_status status =
        quoted ? from_library(ph_graph_control_text(graph, pin, quoted)) : error_out_of_memory();
    cJSON_free(quoted);
    cJSON_Delete(json);
    return status;
}

static ph_status set_pin(ph_graph *graph, const char *name, lo_message message)
{
    ph_pin_info pin;
    TRY(from_library(ph_graph_find_pin(graph, PH_INPUTS, name, &pin)));
    if (pin.is_code)
        return INVALID("\"%s\" is code or a path, which is never taken from the network", name);
    const char *types = lo_message_get_types(message);
    if (types[0] == LO_STRING || types[0] == LO_SYMBOL) {
        const char *text = (const char *)lo_message_get_argv(message)[0];
        return pin.type == PH_TYPE_STRING ? set_string(graph, name, text)
                                          : from_library(ph_graph_control_text(graph, name, text));
    }
    double numbers[PH_MAX_NUMBERS + 4] = {1};
    const int count = gather_numbers(message, numbers);
    if (count < 0)
        return INVALID("\"%s\" takes numbers, a colour or a string", name);
    const bool is_press = !count && (pin.type == PH_TYPE_BANG || pin.type == PH_TYPE_BOOL);
    return from_library(ph_graph_control(graph, name, numbers, is_press ? 1 : count));
}

static ph_status take_message(ph_graph *graph, uint8_t *data, size_t size)
{
    retag(data, size);
    lo_message message = lo_message_deserialise(data, size, NULL);
    const char *path = (const char *)data;
    char pin[NAME_BYTES];
    if (!message)
        return INVALID("a packet is not OSC");
    snprintf(pin, sizeof(pin), "%s",
             path + (starts_with(path, PREFIX) ? strlen(PREFIX) : *path == '/'));
    if (strrchr(pin, '/'))
        *strrchr(pin, '/') = '.';
    const ph_status status = set_pin(graph, pin, message);
    lo_message_free(message);
    return status;
}

/* A bundle is a header, and then packets that each have their size in front. */
static void take_packet(struct osc_listener *listener, ph_graph *graph, uint8_t *data, size_t size,
                        int depth)
{
    if (size < BUNDLE_HEADER || memcmp(data, "#bundle", sizeof("#bundle")) != 0 ||
        depth > MAX_NESTING) {
        if (take_message(graph, data, size) != PH_OK)
            warn(listener);
        return;
    }
    for (size_t at = BUNDLE_HEADER; at + 4 <= size;) {
        const size_t length = (size_t)data[at + 2] << 8 | data[at + 3];
        at += 4;
        if (length > size - at)
            return;
        take_packet(listener, graph, data + at, length, depth + 1);
        at += length;
    }
}

bool osc_receive(struct osc_listener *listener, ph_graph *graph)
{
    int count = 0;
    for (size_t size; count < PACKETS_A_FRAME &&
                      (size = udp_receive(listener->socket, listener->packet, MAX_PACKET));
         count++)
        take_packet(listener, graph, (uint8_t *)listener->packet, size, 0);
    return count > 0;
}

/* liblo's own server listens on every interface, so the socket is ours and only parsing is its. */
#include "cli/io/osc.h"

#include "base/os.h"

#include <lo/lo.h>

#define PREFIX "/pinhole/"
enum {
    MAX_PACKET = 65536,
    PACKETS_A_FRAME = 1000,
    BUNDLE_HEADER = 16,
    MAX_NESTING = 8,
    NAME_BYTES = 512
};

struct osc_listener {
    int socket;
    double last_warning;
    uint32_t packet[MAX_PACKET / sizeof(uint32_t)];
};

static void close_listener(void *listener)
{
    os_udp_close(((struct osc_listener *)listener)->socket);
}

ph_status osc_listen(struct arena *arena, const char *place, struct osc_listener **result)
{
    const char *host = "127.0.0.1";
    const char *port = NULL;
    if (!split_place(arena, place, &host, &port))
        return INVALID("--listen needs PORT or HOST:PORT, not \"%s\"", place);
    struct osc_listener *listener = NEW_ARRAY(arena, struct osc_listener, 1);
    listener->socket = os_udp_listen(host, port);
    if (listener->socket < 0)
        return file_error(PH_ERROR_DEVICE, arena_format(arena, "listening on %s:%s", host, port));
    *result = arena_own(arena, listener, close_listener);
    return PH_OK;
}

/* A fader sends a hundred wrong messages a second as readily as one. */
static void warn(struct osc_listener *listener, const char *message)
{
    if (os_seconds() < listener->last_warning + 1)
        return;
    listener->last_warning = os_seconds();
    fprintf(stderr, "warning: OSC: %s\n", message);
}

/* No arguments are a bang. */
static ph_status set_pin(ph_graph *graph, const char *pin, lo_message message)
{
    const char *types = lo_message_get_types(message);
    lo_arg **arguments = lo_message_get_argv(message);
    double numbers[PH_MAX_NUMBERS + 1] = {1};
    int count = 0;
    if (types[0] == LO_STRING || types[0] == LO_SYMBOL)
        return ph_graph_set_text(graph, pin, &arguments[0]->s);
    for (; types[count] && count < COUNT_OF(numbers); count++)
        numbers[count] = lo_is_numerical_type(types[count])
                             ? (double)lo_hires_val(types[count], arguments[count])
                             : types[count] == LO_TRUE || types[count] == LO_INFINITUM;
    return ph_graph_set(graph, pin, numbers, count ? count : 1);
}

static void take_message(struct osc_listener *listener, ph_graph *graph, uint8_t *data, size_t size)
{
    lo_message message = lo_message_deserialise(data, size, NULL);
    const char *path = (const char *)data;
    char pin[NAME_BYTES];
    if (!message) {
        warn(listener, "a packet is not OSC");
        return;
    }
    snprintf(pin, sizeof(pin), "%s",
             path + (starts_with(path, PREFIX) ? strlen(PREFIX) : *path == '/'));
    if (strrchr(pin, '/'))
        *strrchr(pin, '/') = '.';
    if (set_pin(graph, pin, message) != PH_OK)
        warn(listener, ph_error());
    lo_message_free(message);
}

/* A bundle is a header, and then packets that each have their size in front. */
static void take_packet(struct osc_listener *listener, ph_graph *graph, uint8_t *data, size_t size,
                        int depth)
{
    if (size < BUNDLE_HEADER || memcmp(data, "#bundle", sizeof("#bundle")) != 0 ||
        depth > MAX_NESTING) {
        take_message(listener, graph, data, size);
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
                      (size = os_udp_receive(listener->socket, listener->packet, MAX_PACKET));
         count++)
        take_packet(listener, graph, (uint8_t *)listener->packet, size, 0);
    return count > 0;
}

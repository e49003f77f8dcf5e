#include "cli/io/oscquery.h"

#include "base/error.h"
#include "base/os.h"
#include "cli/io/osc_address.h"
#include "cli/io/oscquery_tree.h"

#include <civetweb.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define ATTRIBUTES "FULL_PATH CONTENTS TYPE ACCESS VALUE RANGE DESCRIPTION"

enum {
    HTTP_OK = 200,
    HTTP_NO_CONTENT = 204,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_UNAVAILABLE = 503,
};

/* Seconds. A run that is busy for longer, as with compiling, is described as it last was. */
static const double patience = 2, look_interval = 0.005;

struct oscquery {
    struct mg_context *context;
    const char *host;
    const cJSON *host_info;
    atomic_bool is_wanted;
    ph_graph *graph;

    pthread_mutex_t lock; /* for the two below */
    struct arena arena;
    const cJSON *tree;
};

/* Any web page could give a name of its own to this machine's address, and then read the answers.
 * It cannot have a number, or a name that means something only on this network. */
static bool is_own_host(const struct oscquery *server, const char *header)
{
    char host[OSC_PATH_BYTES];
    snprintf(host, sizeof(host), "%.*s", (int)strcspn(header, ":"), header);
    return !host[strspn(host, DIGITS ".")] || !strchr(host, '.') || ends_with(host, ".local") ||
           same(host, server->host);
}

static const cJSON *find_entry(const cJSON *entry, const char *path)
{
    while (entry && *(path += strspn(path, "/"))) {
        char name[OSC_PATH_BYTES];
        const size_t length = strcspn(path, "/");
        snprintf(name, sizeof(name), "%.*s", (int)length, path);
        entry = json_get(json_get(entry, "CONTENTS"), name);
        path += length;
    }
    return entry;
}

/* Returns HTTP's status. `body` gets text to free. */
static int describe_entry(const cJSON *tree, const char *path, const char *attribute, char **body)
{
    const cJSON *entry = find_entry(tree, path);
    if (!entry)
        return tree ? HTTP_NOT_FOUND : HTTP_UNAVAILABLE;
    if (*attribute && !json_get(entry, attribute))
        return has_word(ATTRIBUTES, attribute) ? HTTP_NO_CONTENT : HTTP_BAD_REQUEST;
    cJSON *part = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(part, attribute, json_get(entry, attribute));
    *body = cJSON_PrintUnformatted(*attribute ? part : entry);
    cJSON_Delete(part);
    return HTTP_OK;
}

static int answer(struct oscquery *server, const struct mg_connection *connection, char **body)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    const char *host = mg_get_header(connection, "Host");
    const char *attribute = request->query_string ? request->query_string : "";
    if (host && !is_own_host(server, host))
        return HTTP_FORBIDDEN;
    if (!same(request->request_method, "GET") || !request->local_uri)
        return HTTP_WRONG_METHOD;
    if (starts_with(attribute, "HOST_INFO")) {
        *body = cJSON_PrintUnformatted(server->host_info);
        return HTTP_OK;
    }
    server->is_wanted = true;
    for (const double asked = os_seconds(); server->is_wanted && os_seconds() < asked + patience;)
        os_sleep(look_interval);
    pthread_mutex_lock(&server->lock);
    const int status = describe_entry(server->tree, request->local_uri, attribute, body);
    pthread_mutex_unlock(&server->lock);
    return status;
}

/* On one of the server's threads. */
static int handle_request(struct mg_connection *connection)
{
    char *body = NULL;
    const int status = answer(mg_get_request_info(connection)->user_data, connection, &body);
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n"
              "X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n"
              "Connection: close\r\n\r\n",
              status, mg_get_response_code_text(connection, status), body ? strlen(body) : 0);
    if (body)
        mg_write(connection, body, strlen(body));
    cJSON_free(body);
    return status;
}

static const cJSON *describe_host(const struct options *options)
{
    static const char *const extensions[] = {"ACCESS", "VALUE", "RANGE", "DESCRIPTION"};
    struct arena *arena = options->arena;
    const char *host = OSC_LOOPBACK;
    const char *port = NULL;
    cJSON *info = json_own(arena, cJSON_CreateObject());
    const char *name = options->subject ? os_file_name_of(options->subject) : "";
    split_place(arena, options->listen, &host, &port);
    json_put_text(arena, info, "NAME", arena_format(arena, "Pinhole %s", name));
    /* Without it, a controller takes the address that it has reached the server at. */
    if (!same(host, "0.0.0.0") && !same(host, "::"))
        json_put_text(arena, info, "OSC_IP", host);
    json_put_number(arena, info, "OSC_PORT", strtod(port, NULL));
    json_put_text(arena, info, "OSC_TRANSPORT", "UDP");
    for (int i = 0; i < COUNT_OF(extensions); i++)
        json_put(arena, json_section(arena, info, "EXTENSIONS"), extensions[i], cJSON_CreateTrue());
    return info;
}

static void close_server(void *argument)
{
    struct oscquery *server = argument;
    if (server->context)
        mg_stop(server->context);
    mg_exit_library();
    arena_free(&server->arena);
    pthread_mutex_destroy(&server->lock);
}

ph_status oscquery_open(const struct options *options, struct oscquery **result)
{
    struct arena *arena = options->arena;
    const char *host = OSC_LOOPBACK;
    const char *port = NULL;
    if (!options->listen)
        return INVALID("--oscquery tells controllers where to send OSC, so it needs --listen too");
    /* To the server, a comma would begin another address. */
    if (!split_place(arena, options->oscquery, &host, &port) || strpbrk(host, ", "))
        return INVALID("--oscquery needs PORT or HOST:PORT, not \"%s\"", options->oscquery);
    struct oscquery *server =
        NEW(arena, struct oscquery, .host = host, .host_info = describe_host(options));
    pthread_mutex_init(&server->lock, NULL);
    mg_init_library(0);
    *result = arena_own(arena, server, close_server);
    const char *place = arena_format(arena, "%s:%s", host, port);
    server->context = mg_start(&(struct mg_callbacks){.begin_request = handle_request}, server,
                               (const char *[]){"listening_ports", place, "num_threads", "4",
                                                "request_timeout_ms", "3000", NULL});
    return server->context ? PH_OK
                           : error_add(PH_ERROR_DEVICE,
                                       "--oscquery cannot listen on %s; the port is taken, or the "
                                       "address is not this machine's",
                                       place);
}

static void describe_graph(void *argument)
{
    struct oscquery *server = argument;
    server->tree = oscquery_tree(&server->arena, server->graph);
}

void oscquery_serve(struct oscquery *server, ph_graph *graph)
{
    /* A frame does not wait for a request that is still reading the last description. */
    if (!server->is_wanted || pthread_mutex_trylock(&server->lock) != 0)
        return;
    server->is_wanted = false;
    server->graph = graph;
    server->tree = NULL;
    arena_free(&server->arena);
    arena_try(&server->arena, describe_graph, server);
    pthread_mutex_unlock(&server->lock);
}

/* Gives libFuzzer's bytes to the reader that $PINHOLE_FUZZ names: graph, formula, manifest or npy.
 * Each must either succeed or say why not. Files are written to the working folder. */
#include "base/os.h"
#include "base/text.h"
#include "cli/io/npy.h"
#include "cli/status.h"
#include "compile/plan.h"
#include "formula/formula.h"
#include "model/document.h"

#include <stdio.h>
#include <stdlib.h>

static struct registry *registry;
static void (*reader)(void *);

struct input {
    struct arena arena;
    const uint8_t *data;
    size_t size;
};

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "%s\n%s\n", what, error_text());
        abort();
    }
}

/* What npy.c and pixels.c take from the rest of the command, and from the library. */
ph_status file_error(ph_status status, const char *path)
{
    return error_add(status, "%s", path);
}

int64_t ph_format_bytes(ph_format format, int32_t width, int32_t height)
{
    return format_planes(format, width, height, 0).bytes;
}

static void write_input(const struct input *input, const char *path)
{
    remove(path); /* a file that is cut short and rewritten is flushed to the disk */
    FILE *file = fopen(path, "wb");
    require(file && fwrite(input->data, 1, input->size, file) == input->size && !fclose(file),
            path);
}

static cJSON *parse(struct network *network, void *text)
{
    return json_parse(&network->arena, text, network->path);
}

static void release_network(void *network)
{
    network_release(network);
}

static struct network *open_text(struct arena *arena, const char *text)
{
    struct network *network = NULL;
    const struct network_recipe recipe = {registry, "graph.json", .make = parse,
                                          .argument = (void *)text};
    return network_create(&recipe, &network) == PH_OK ? arena_own(arena, network, release_network)
                                                      : NULL;
}

static void plan_outputs(struct arena *arena, struct network *network)
{
    struct port_request ports[MAX_PORTS] = {0};
    EACH (port, network->ports)
        if (port->pin->type == PH_TYPE_IMAGE)
            ports[port->port] = (struct port_request){
                {PH_TYPE_IMAGE, PH_FORMAT_RGBA8, 67, 35, NULL}, {.format = PH_FORMAT_RGBA8}};
    struct outlet_request *outlets =
        NEW_ARRAY(arena, struct outlet_request, network->outputs.count);
    struct plan_request request = {network, ports, outlets, .fuse = true};
    EACH (output, network->outputs)
        outlets[request.outlet_count++] = (struct outlet_request){output->name, .is_read = true};
    struct plan *plan = NULL;
    const ph_status status = plan_create(&request, &plan);
    require((status == PH_OK) == !*error_text(), "a plan failed without a message");
    plan_release(plan);
}

static void read_graph(void *argument)
{
    struct input *input = argument;
    struct arena *arena = &input->arena;
    struct network *network =
        open_text(arena, arena_string(arena, (const char *)input->data, input->size));
    require(network || *error_text(), "a graph was refused without a message");
    if (!network)
        return;
    const char *saved = json_print(arena, network->document);
    const struct network *again = open_text(arena, saved);
    require(again && same(saved, json_print(arena, again->document)), "saving changed a graph");
    plan_outputs(arena, network);
}

/* As a node's own formula, with a variable of each size. */
static void read_statements(struct arena *arena, const char *text)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    static const ph_type types[] = {PH_TYPE_INT, PH_TYPE_VEC2, PH_TYPE_COLOR, PH_TYPE_MAT3};
    const struct term leaf = {.kind = TERM_SETTING};
    struct sheet sheet = {.arena = arena};
    struct scope scope = {&sheet, .restarts = term_literal(&sheet, 1, true)};
    for (int i = 0; i < COUNT_OF(names); i++)
        scope_add(&scope, (struct variable){names[i], FOR_ALL,
                                            .value = quantity_of_leaves(&sheet, types[i], leaf)});
    require(formula_read(&scope, text, "formula.txt") || scope.problem,
            "a formula was refused without a message");
}

/* As a user's expression, which sees values from the device and from the host, or a record. */
static void read_formula(void *argument)
{
    static const char *const nodes[] = {
        "\"Math\", \"link\": {\"a\": \"mean.luminance\", \"c\": \"mean.mean\"}, \"set\": {",
        "\"MapList\", \"set\": {\"list\": [[1, 2]], \"field\": \"bounds\", ",
    };
    struct input *input = argument;
    struct arena *arena = &input->arena;
    const char *text = arena_string(arena, (const char *)input->data, input->size);
    read_statements(arena, text);
    for (int i = 0; i < COUNT_OF(nodes); i++) {
        struct text graph = {.arena = arena};
        text_add(&graph,
                 "{\"pinhole\": 1, \"inputs\": {\"image\": {\"type\": \"image\"}}, "
                 "\"outputs\": {\"output\": \"it.%s\"}, \"nodes\": {"
                 "\"mean\": {\"type\": \"Mean\", \"link\": {\"input\": \"image\"}}, "
                 "\"it\": {\"type\": %s\"expression\": %s}}}}",
                 i ? "list" : "output", nodes[i],
                 json_line(arena, json_own(arena, cJSON_CreateString(text))));
        error_clear();
        struct network *network = open_text(arena, graph.data);
        require(network || !os_is_utf8(arena, text), "an expression broke its graph");
        if (network)
            plan_outputs(arena, network);
    }
}

static void read_manifest(void *argument)
{
    struct input *input = argument;
    write_input(input, "node.json");
    const struct node_type *type = manifest_read(&input->arena, ".");
    require(type || *error_text(), "a manifest was refused without a message");
    error_clear();
    require(record_read(&input->arena, "node.json") || *error_text(),
            "a record was refused without a message");
}

static void read_npy(void *argument)
{
    struct input *input = argument;
    write_input(input, "array.npy");
    for (ph_type type = PH_TYPE_IMAGE; type <= PH_TYPE_MATRIX; type++) {
        ph_frame frame;
        int64_t count = 0;
        error_clear();
        if (npy_read(&input->arena, "array.npy", type, &frame, &count) == PH_OK)
            hash_bytes(HASH_SEED, frame.planes[0],
                       ph_format_bytes(frame.format, frame.width, frame.height) * count);
        else
            require(*error_text(), "an array was refused without a message");
    }
}

int LLVMFuzzerInitialize(int *count __attribute__((unused)), char ***words __attribute__((unused)))
{
    static const char *const names[] = {"graph", "formula", "manifest", "npy"};
    static void (*const readers[])(void *) = {read_graph, read_formula, read_manifest, read_npy};
    const char *name = getenv("PINHOLE_FUZZ");
    const int index = name ? index_of(name, names, COUNT_OF(names)) : -1;
    require(index >= 0, "set PINHOLE_FUZZ to graph, formula, manifest or npy");
    reader = readers[index];

    struct arena arena = {0};
    string_list folders = {0};
    const char *own = os_folder_of_code(&arena, names);
    APPEND(&arena, folders, arena_format(&arena, "%s/pinhole/nodes", own));
    require(registry_create(&folders, arena_format(&arena, "%s/pinhole/kernels", own), &registry) ==
                PH_OK,
            "no nodes");
    arena_free(&arena);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {.data = data, .size = size};
    error_clear();
    require(error_try(&input.arena, reader, &input) != PH_ERROR_MEMORY,
            "a small file took all memory");
    arena_free(&input.arena);
    return 0;
}

/* A graph described as JSON: its own pins, or an outline of all that is inside it. */
#include "model/document.h"
#include "runtime/entry.h"
#include "runtime/graph.h"
#include "runtime/pin_json.h"

struct description {
    struct arena *arena;
    const ph_graph *graph;
    const char *json;
};

static void describe_graph(void *argument)
{
    struct description *description = argument;
    struct arena *arena = description->arena;
    const struct network *network = description->graph->network;
    const struct node_type *type = description->graph->origin == FROM_NODE
                                       ? registry_find(network->registry, network->path)
                                       : NULL;
    cJSON *json = json_own(arena, cJSON_CreateObject());
    if (type)
        put_node(arena, json, type);
    else
        json_put_text(arena, json, "name", network->path);
    put_pins(arena, json, network, type);
    description->json = json_line(arena, json);
}

static ph_status describe(ph_graph *graph, void (*write)(void *), const char **json)
{
    struct description description = {&graph->text, .graph = graph};
    arena_free(&graph->text);
    TRY(error_try(&graph->text, write, &description));
    *json = description.json;
    return PH_OK;
}

ph_status ph_graph_describe(ph_graph *graph, const char **json)
{
    ENTER(graph && json);
    return describe(graph, describe_graph, json);
}

struct outline {
    struct arena *arena;
    const struct network *network;
    cJSON *graphs, *nodes, *types;
    LIST(const struct node_type) described;
};

static cJSON *add_type(struct outline *outline, const char *key)
{
    cJSON *json = json_put(outline->arena, outline->types, key, cJSON_CreateObject());
    json_section(outline->arena, json, "inputs");
    json_section(outline->arena, json, "outputs");
    return json;
}

/* Returns the description that the node's pins belong in, or NULL if another node has filled it. */
static cJSON *add_node(struct outline *outline, const char *name, const struct node *node)
{
    struct arena *arena = outline->arena;
    int index = 0;
    while (index < outline->described.count &&
           !(node && outline->described.items[index] == node->type))
        index++;
    const char *key = node ? arena_format(arena, "%d", index) : arena_format(arena, "/%s", name);
    json_put_text(arena, outline->nodes, name, key);
    if (!node) {
        const cJSON *document = map_get(&outline->network->nested_documents, name);
        json_put(arena, outline->graphs, name, cJSON_Duplicate(document, true));
        return add_type(outline, key);
    }
    if (index < outline->described.count)
        return NULL;
    APPEND(arena, outline->described, node->type);
    cJSON *json = add_type(outline, key);
    put_node(arena, json, node->type);
    return json;
}

static void outline_graph(void *argument)
{
    struct description *description = argument;
    struct arena *arena = description->arena;
    const struct network *network = description->graph->network;
    cJSON *json = json_own(arena, cJSON_CreateObject());
    struct outline outline = {.arena = arena, .network = network};
    outline.graphs = json_section(arena, json, "graphs");
    outline.nodes = json_section(arena, json, "nodes");
    outline.types = json_section(arena, json, "types");
    json_put(arena, outline.graphs, "", cJSON_Duplicate(document_of_network(arena, network), true));
    json_put_text(arena, outline.nodes, "", "/");
    put_pins(arena, add_type(&outline, "/"), network, NULL);

    struct map types_by_node = {0};
    EACH (terminal, network->terminals) {
        if (!terminal->owner)
            continue;
        cJSON **type = map_get(&types_by_node, terminal->owner);
        if (!type) {
            type = NEW(arena, cJSON *, add_node(&outline, terminal->owner, terminal->node));
            map_put(arena, &types_by_node, terminal->owner, type);
        }
        if (*type)
            put_pin(arena, json_get(*type, terminal->is_output ? "outputs" : "inputs"), network,
                    terminal, NULL);
    }
    description->json = json_line(arena, json);
}

ph_status ph_graph_outline(ph_graph *graph, const char **json)
{
    ENTER(graph && json);
    return describe(graph, outline_graph, json);
}

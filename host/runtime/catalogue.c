/* All of a context's nodes, described as JSON. */
#include "model/document.h"
#include "runtime/context.h"
#include "runtime/entry.h"
#include "runtime/pin_json.h"

#include <stdlib.h>

struct description {
    struct arena *arena;
    struct registry *registry;
    const char *json;
};

static cJSON *wrap_node(struct network *network, void *type)
{
    return document_of_node(&network->arena, type);
}

static void release_network(void *network)
{
    network_release(network);
}

static void put_usable_node(struct arena *arena, cJSON *json, struct registry *registry,
                            const struct node_type *type)
{
    struct network *network = NULL;
    const struct network_recipe recipe = {registry, type->name, .make = wrap_node,
                                          .argument = (void *)type};
    if (network_create(&recipe, &network) == PH_OK)
        put_pins(arena, json, arena_own(arena, network, release_network), type);
    else if (error_status() == PH_ERROR_MEMORY)
        arena_give_up(arena);
    else
        json_put_text(arena, json, "problem", error_text());
    error_clear();
}

static void describe_nodes(void *argument)
{
    struct description *description = argument;
    struct arena *arena = description->arena;
    cJSON *all = json_own(arena, cJSON_CreateArray());
    EACH (listed, description->registry->types) {
        const struct node_type *type = registry_find(description->registry, listed->name);
        cJSON *json = json_append(arena, all, cJSON_CreateObject());
        put_node(arena, json, type);
        if (type->problem)
            json_put_text(arena, json, "problem",
                          arena_format(arena, "%s cannot be used: %s", type->name, type->problem));
        else
            put_usable_node(arena, json, description->registry, type);
    }
    description->json = json_line(arena, all);
}

/* Two threads may both make it, and then the first one's text stays. */
static ph_status make_catalogue(struct registry *registry)
{
    struct arena arena = {0};
    struct description description = {&arena, .registry = registry};
    char *text = NULL;
    if (error_try(&arena, describe_nodes, &description) == PH_OK &&
        !(text = strdup(description.json)))
        error_out_of_memory();
    arena_free(&arena);
    if (text && !atomic_compare_exchange_strong(&registry->catalogue, &(char *){NULL}, text))
        free(text);
    return error_status();
}

ph_status ph_context_catalogue(ph_context *context, const char **json)
{
    ENTER(context && json);
    struct registry *registry = context_registry(context);
    const ph_status status = registry->catalogue ? PH_OK : make_catalogue(registry);
    *json = registry->catalogue;
    registry_release(registry);
    return status;
}

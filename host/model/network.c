#include "model/network.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"

#include <stdlib.h>

struct creation {
    struct network *network;
    const struct network_recipe *recipe;
};

/* Graphs that each nest many others multiply, and so do their pins, names and errors. */
bool network_is_full(const struct network *network)
{
    return network->box_count > MAX_NODES || network->arena.bytes > MAX_NETWORK_BYTES ||
           error_count() > MAX_ERRORS;
}

static void fill_network(void *argument)
{
    struct network *network = ((struct creation *)argument)->network;
    const struct network_recipe *recipe = ((struct creation *)argument)->recipe;
    const struct network *base = recipe->base;
    struct arena *arena = &network->arena;
    network->path = arena_format(arena, "%s", base ? base->path : recipe->path);
    network->location =
        base ? arena_format(arena, "%s", base->location) : os_absolute_path(arena, network->path);
    network->document = recipe->make(network, recipe->argument);
    if (!network->document)
        return;
    network_expand(network, base && !recipe->registry ? &base->nested_files : &(struct map){0});
    /* What was cut short has loose ends, which are no further errors. */
    if (network_is_full(network))
        return;
    network_order(network);
    network_check(network);
}

ph_status network_create(const struct network_recipe *recipe, struct network **result)
{
    struct network *network = calloc(1, sizeof(*network));
    if (!network)
        return error_out_of_memory();
    network->references = 1;
    network->registry =
        registry_retain(recipe->registry ? recipe->registry : recipe->base->registry);
    const ph_status status =
        error_try(&network->arena, fill_network, &(struct creation){network, recipe});
    if (status == PH_OK)
        *result = network;
    else if (recipe->rejected)
        *recipe->rejected = network;
    else
        network_release(network);
    return status;
}

struct network *network_retain(struct network *network)
{
    network->references++;
    return network;
}

void network_release(struct network *network)
{
    if (!network || --network->references > 0)
        return;
    EACH (terminal, network->terminals)
        free(terminal->owned_text);
    arena_free(&network->arena);
    registry_release(network->registry);
    free(network);
}

struct terminal *terminal_origin(struct terminal *terminal)
{
    while (terminal->link)
        terminal = terminal->link;
    return terminal;
}

struct terminal *node_input(const struct node *node, const struct pin *pin)
{
    EACH (terminal, node->inputs)
        if (terminal->pin == pin)
            return terminal;
    return NULL;
}

struct terminal *network_lookup(const struct network *network, const char *name, bool output)
{
    struct terminal *found = output ? map_get(&network->outputs_by_name, name) : NULL;
    if (found || (output && strchr(name, '.')))
        return found;
    return map_get(&network->inputs_by_name, name);
}

struct terminal *network_find(const struct network *network, const char *name, bool output,
                              const char *where)
{
    struct terminal *found = network_lookup(network, name, output);
    if (found)
        return found;

    struct guess near = {.wanted = name};
    struct guess own = {.wanted = name};
    EACH (terminal, network->terminals) {
        const char *dot = strchr(terminal->name, '.');
        if (terminal->is_output != output)
            continue;
        guess_consider(&near, terminal->name);
        if (!dot)
            guess_consider(&own, terminal->name);
        else if (same(dot + 1, name) && !own.best)
            own.best = terminal->name;
    }
    INVALID("%s: there is no %s \"%s\"%s", where, output ? "output" : "input", name,
            guess_hint(near.best ? &near : &own));
    return NULL;
}

ph_status terminal_set(struct terminal *terminal, const struct value *value)
{
    if (terminal->link)
        return INVALID("%s is linked to \"%s\"; set that, or unlink it", terminal->where,
                       terminal->link->name);
    if (terminal->is_nested)
        return INVALID("%s is inside a nested graph; make it one of that graph's inputs",
                       terminal->where);
    if (!value_check_range(terminal->pin->type, value, terminal->min, terminal->max,
                           terminal->where))
        return PH_ERROR_INVALID;

    char *text = NULL;
    if (terminal->pin->type == PH_TYPE_STRING && !(text = strdup(value->text)))
        return error_out_of_memory();
    free(terminal->owned_text);
    terminal->value = *value;
    terminal->value.text = text ? text : "";
    terminal->owned_text = text;
    terminal->was_set = true;
    return PH_OK;
}

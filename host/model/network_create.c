#include "model/network_create.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"
#include "model/network_check.h"
#include "model/network_expand.h"

#include <stdlib.h>

struct creation {
    struct network *network;
    const struct network_recipe *recipe;
};

/* A document that was made from the last one still came from that one's file. */
static void inherit_own_file(struct network *network, const struct network *base)
{
    EACH (file, base->files)
        if (same(file->path, base->location))
            APPEND(&network->arena, network->files,
                   NEW(&network->arena, struct file_stamp, network->location, file->stamp));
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
    network->opened_before = base && !recipe->registry ? &base->opened_files : NULL;
    network->document = recipe->make(network, recipe->argument);
    if (base && !network->files.count)
        inherit_own_file(network, base);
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

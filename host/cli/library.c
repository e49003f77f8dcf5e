/* What every command asks of libpinhole. */
#include "cli/cli.h"

#include "base/os.h"

const char *library_folder(struct arena *arena)
{
    return os_folder_of_code(arena, ph_version());
}

static void destroy_context(void *context)
{
    ph_context_destroy(context);
}

ph_status open_context(const struct options *options, ph_context **context)
{
    const ph_context_desc desc = {
        .device = options->device,
        .node_folders = options->node_folders.items,
        .node_folder_count = options->node_folders.count,
        .profile = options->stats || options->trace,
    };
    TRY(from_library(ph_context_create(&desc, context)));
    arena_own(options->arena, *context, destroy_context);
    if (*ph_context_warnings(*context))
        fprintf(stderr, "warning: %s\n", ph_context_warnings(*context));
    return PH_OK;
}

const char *first_image(const ph_graph *graph, ph_pin_set set)
{
    ph_pin_info pin;
    if (set == PH_OUTPUTS && ph_graph_find_pin(graph, set, "output", &pin) == PH_OK &&
        pin.type == PH_TYPE_IMAGE)
        return pin.name;
    for (int i = 0; ph_graph_pin(graph, set, i, &pin) == PH_OK; i++)
        if (pin.type == PH_TYPE_IMAGE)
            return pin.name;
    return NULL;
}

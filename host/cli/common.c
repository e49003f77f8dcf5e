/* The command's way to the library, the interop and the media module, and to their errors. */
#include "cli/cli.h"

#include "base/os.h"

#include <errno.h>
#include <pinhole/interop.h>
#include <strings.h>

static const struct media_module *media_module;

ph_status from_library(ph_status status)
{
    return status < 0 ? error_add(status, "%s", ph_error()) : status;
}

ph_status from_interop(int32_t result)
{
    return result < 0 ? error_add(PH_ERROR_DEVICE, "%s", ph_interop_error()) : PH_OK;
}

ph_status from_media(ph_status status)
{
    return status < 0 ? error_add(status, "%s", media_module->error()) : status;
}

ph_status file_error(ph_status status, const char *path)
{
    return error_add(status, "%s: %s", path, strerror(errno));
}

const char *library_folder(struct arena *arena)
{
    return os_folder_of_code(arena, ph_version());
}

const struct media_module *media(struct arena *arena, const char *wanted)
{
    if (media_module)
        return media_module;
    void *library = os_library_open(
        arena_format(arena, "%s/pinhole/media" OS_LIBRARY_SUFFIX, library_folder(arena)));
    void (*entry)(void) = library ? os_library_function(library, MEDIA_ENTRY_POINT) : NULL;
    if (entry)
        media_module = ((const struct media_module *(*)(void))entry)();
    else
        error_add(
            PH_ERROR_DEVICE,
            "%s needs FFmpeg, which cannot be loaded (%s); install it, or use .npy or raw frames",
            wanted, os_library_error());
    return media_module;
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

bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

ph_status write_json(cJSON *json, const char *path)
{
    char *text = cJSON_Print(json);
    cJSON_Delete(json);
    if (!text)
        return error_out_of_memory();
    const size_t length = strlen(text);
    text[length] = '\n';
    const bool is_file = !same(path, "-");
    const bool written =
        is_file ? os_write_file(path, text, length + 1) : fwrite(text, length + 1, 1, stdout) == 1;
    const ph_status status =
        written ? PH_OK : file_error(PH_ERROR_WRITE, is_file ? path : "output");
    cJSON_free(text);
    return status;
}

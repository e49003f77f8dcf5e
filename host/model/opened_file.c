#include "model/opened_file.h"

#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>

struct opened_file {
    struct arena arena;
    atomic_int references;
    const struct node_type *opener;
    struct file_stamp file;
    void *handle;
    bool is_open;
    const struct node_type *type;
};

static void release(void *argument)
{
    struct opened_file *opened = argument;
    if (--opened->references > 0)
        return;
    if (opened->is_open)
        opened->opener->module.close(opened->handle);
    arena_free(&opened->arena);
    free(opened);
}

static void open_type(void *argument)
{
    struct opened_file *opened = argument;
    struct arena *arena = &opened->arena;
    const struct node_type *opener = opened->opener;
    const char *path = opened->file.path = arena_format(arena, "%s", opened->file.path);
    const char *manifest = "";
    const char *problem = opener->module.open(path, &opened->handle, &manifest);
    opened->is_open = !problem;
    if (problem) {
        INVALID("%s", problem);
        return;
    }
    const int errors = error_count();
    struct node_type *type =
        manifest_parse(arena, json_parse(arena, manifest, path), opener->folder, path);
    if (!type || error_count() > errors)
        return;
    type->kind = KIND_MODULE;
    type->module = opener->module;
    type->source = opener->source;
    type->path = path;
    type->file = opened->handle;
    opened->type = type;
}

/* The network's arena owns a reference. */
static struct opened_file *open_anew(struct network *network, const struct node_type *opener,
                                     const char *path)
{
    struct opened_file *opened = malloc(sizeof(*opened));
    if (opened)
        *opened = (struct opened_file){
            .references = 1, .opener = opener, .file = {path, os_file_stamp(path)}};
    arena_own(&network->arena, opened, release);
    if (!arena_try(&opened->arena, open_type, opened))
        arena_give_up(&network->arena);
    return opened;
}

static const char *find_file(struct arena *arena, const char *name, const char *place)
{
    if (os_is_file(place) || os_is_absolute(name))
        return place;
    const char *listed = os_environment(arena, "PINHOLE_MODELS");
    const char *user = os_user_data_folder(arena);
    const char *folders = arena_format(arena, "%s" OS_PATH_SEPARATOR "%s%s", listed ? listed : "",
                                       user ? user : "", user ? "/models" : "");
    while (*folders) {
        const int length = (int)strcspn(folders, OS_PATH_SEPARATOR);
        const char *path = arena_format(arena, "%.*s/%s", length, folders, name);
        if (length && os_is_file(path))
            return path;
        folders += length + (folders[length] != '\0');
    }
    return place;
}

static struct opened_file *open_once(struct network *network, const struct node_type *opener,
                                     const char *path, const char *where)
{
    struct opened_file *opened = map_get(&network->opened_files, path);
    if (opened)
        return opened;
    opened = network->opened_before ? map_get(network->opened_before, path) : NULL;
    if (opened) {
        opened->references++;
        arena_own(&network->arena, opened, release);
    } else if (os_is_file(path)) {
        opened = open_anew(network, opener, path);
    } else {
        INVALID("%s: there is no model %s, nor one of that name in PINHOLE_MODELS or the user's "
                "data folder; docs/models.md says where to get MediaPipe's",
                where, path);
        file_note(&network->arena, &network->files, path);
        return NULL;
    }
    map_put(&network->arena, &network->opened_files, path, opened);
    APPEND(&network->arena, network->files,
           NEW(&network->arena, struct file_stamp, path, opened->file.stamp));
    return opened;
}

const struct node_type *network_open_file(struct network *network, const char *name,
                                          const char *place, const char *where)
{
    const struct node_type *opener = registry_opener(network->registry, name);
    if (opener->problem) {
        INVALID("%s: %s cannot be opened: %s", where, name, opener->problem);
        return NULL;
    }
    const char *path = os_absolute_path(&network->arena, find_file(&network->arena, name, place));
    const struct opened_file *opened = open_once(network, opener, path, where);
    return opened ? opened->type : NULL;
}

#include "model/opened_file.h"

#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>

struct opened_file {
    struct arena arena;
    atomic_int references;
    const struct node_type *opener;
    const char *path;
    struct file_stamp file; /* the same, or the archive that holds it */
    void *handle;
    bool is_open;
    const struct node_type *type;
    const cJSON *alias; /* in place of a type: the node that it stands for */

    /* If plans own it: what keeps the opener loaded, and the next of its `planned_files`. */
    struct registry *registry;
    struct opened_file *next;
};

/* Whether that was the last. No plan may find it in the registry from then on. */
static bool drop_reference(struct opened_file *opened)
{
    if (!opened->registry)
        return --opened->references == 0;
    struct registry *bottom = registry_bottom(opened->registry);
    pthread_mutex_lock(&bottom->lock);
    const bool is_last = --opened->references == 0;
    struct opened_file **link = &bottom->planned_files;
    while (*link != opened)
        link = &(*link)->next;
    *link = is_last ? opened->next : opened;
    pthread_mutex_unlock(&bottom->lock);
    return is_last;
}

static void release(void *argument)
{
    struct opened_file *opened = argument;
    if (!drop_reference(opened))
        return;
    if (opened->is_open)
        opened->opener->module.close(opened->handle);
    arena_free(&opened->arena);
    registry_release(opened->registry);
    free(opened);
}

static void open_type(void *argument)
{
    struct opened_file *opened = argument;
    struct arena *arena = &opened->arena;
    const struct node_type *opener = opened->opener;
    const char *path = opened->path = arena_format(arena, "%s", opened->path);
    char holder[OS_PATH_BYTES];
    opened->file.path = arena_format(arena, "%s", file_holding(path, holder));
    opened->file.stamp = os_file_stamp(opened->file.path);
    const char *manifest = "";
    const char *problem = opener->module.open(path, &opened->handle, &manifest);
    opened->is_open = !problem;
    if (problem) {
        INVALID("%s", problem);
        return;
    }
    const int errors = error_count();
    const cJSON *json = json_parse(arena, manifest, path);
    if (cJSON_IsString(json_get(json, "type"))) {
        opened->alias = json;
        return;
    }
    struct node_type *type = manifest_parse(arena, json, opener->folder, path);
    if (!type || error_count() > errors)
        return;
    type->kind = KIND_MODULE;
    type->module = opener->module;
    type->source = opener->source;
    type->path = path;
    type->file = opened->handle;
    opened->type = type;
}

/* The arena owns a reference. */
static struct opened_file *open_anew(struct arena *arena, const struct node_type *opener,
                                     const char *path)
{
    struct opened_file *opened = malloc(sizeof(*opened));
    if (opened)
        *opened = (struct opened_file){.references = 1, .opener = opener, .path = path};
    arena_own(arena, opened, release);
    if (!arena_try(&opened->arena, open_type, opened))
        arena_give_up(arena);
    return opened;
}

/* Where models are looked for if they are not beside the graph, listed as in PATH. */
static const char *model_folders(struct arena *arena)
{
    const char *listed = os_environment(arena, "PINHOLE_MODELS");
    const char *user = os_user_data_folder(arena);
    const char *fetched = user ? arena_format(arena, "%s/models", user) : "";
    return listed && *listed ? arena_format(arena, "%s" OS_PATH_SEPARATOR "%s", listed, fetched)
                             : fetched;
}

static const char *find_file(struct arena *arena, const char *name, const char *place)
{
    if (file_is_there(place) || os_is_absolute(name))
        return place;
    const char *folders = model_folders(arena);
    while (*folders) {
        const int length = (int)strcspn(folders, OS_PATH_SEPARATOR);
        const char *path = arena_format(arena, "%.*s/%s", length, folders, name);
        if (length && file_is_there(path))
            return path;
        folders += length + (folders[length] != '\0');
    }
    return place;
}

static void report_missing(struct arena *arena, const char *where, const char *name,
                           const char *path)
{
    const char *folders = os_is_absolute(name) ? "" : model_folders(arena);
    INVALID("%s: there is no model %s%s%s; %s", where, path, *folders ? ", nor one in " : "",
            folders,
            has_ending(name, ".tflite")
                ? "to fetch MediaPipe's, run `./dev models` or share/pinhole/fetch_models.py"
                : "docs/models.md says where to get models");
}

static struct opened_file *open_once(struct network *network, const struct node_type *opener,
                                     const char *name, const char *path, const char *where)
{
    struct opened_file *opened = map_get(&network->opened_files, path);
    if (opened)
        return opened;
    opened = network->opened_before ? map_get(network->opened_before, path) : NULL;
    if (opened) {
        opened->references++;
        arena_own(&network->arena, opened, release);
    } else if (file_is_there(path)) {
        opened = open_anew(&network->arena, opener, path);
    } else {
        report_missing(&network->arena, where, name, path);
        file_note(&network->arena, &network->files, path);
        return NULL;
    }
    map_put(&network->arena, &network->opened_files, path, opened);
    APPEND(&network->arena, network->files,
           arena_copy(&network->arena, &opened->file, sizeof(opened->file)));
    return opened;
}

/* Another type of node, in which some inputs have members of the file as their defaults. */
static const struct node_type *type_of_alias(struct network *network,
                                             const struct opened_file *opened)
{
    struct arena *arena = &network->arena;
    const char *name = json_get(opened->alias, "type")->valuestring;
    const struct node_type *original = registry_find(registry_bottom(network->registry), name);
    if (!original) {
        INVALID("%s needs the node %s, which is not installed", opened->path, name);
        return NULL;
    }
    struct node_type *type = arena_copy(arena, original, sizeof(*type));
    type->path = opened->path;
    type->inputs = (pin_list){0};
    EACH (pin, original->inputs) {
        const char *member = json_string(json_get(opened->alias, "members"), pin->name, type->path);
        if (member) {
            const char *path = arena_format(arena, "%s/%s", opened->path, member);
            cJSON *json = json_own(arena, cJSON_Duplicate(pin->json, true));
            json_put_text(arena, json, "default", path);
            pin = pin_parse(arena, json, NODE_INPUT, opened->path);
        }
        if (!pin)
            return NULL;
        APPEND(arena, type->inputs, pin);
    }
    return type;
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
    const struct opened_file *opened = open_once(network, opener, name, path, where);
    if (opened && opened->alias)
        return type_of_alias(network, opened);
    return opened ? opened->type : NULL;
}

/* With a new reference, or NULL. */
static struct opened_file *find_planned(struct registry *bottom, const struct node_type *opener,
                                        const char *path)
{
    char holder[OS_PATH_BYTES];
    const uint64_t stamp = os_file_stamp(file_holding(path, holder));
    pthread_mutex_lock(&bottom->lock);
    struct opened_file *opened = bottom->planned_files;
    while (opened &&
           !(opened->opener == opener && opened->file.stamp == stamp && same(opened->path, path)))
        opened = opened->next;
    if (opened)
        opened->references++;
    pthread_mutex_unlock(&bottom->lock);
    return opened;
}

static void add_planned(struct registry *registry, struct opened_file *opened)
{
    struct registry *bottom = registry_bottom(registry);
    opened->registry = registry_retain(registry);
    pthread_mutex_lock(&bottom->lock);
    opened->next = bottom->planned_files;
    bottom->planned_files = opened;
    pthread_mutex_unlock(&bottom->lock);
}

bool open_file_of_pin(struct arena *arena, struct registry *registry, struct terminal *input,
                      void **handle)
{
    const struct node_type *opener = input->node->type;
    const struct terminal *origin = terminal_origin(input);
    char place[OS_PATH_BYTES];
    const char *path =
        os_absolute_path(arena, find_file(arena, origin->value.text, terminal_path(origin, place)));
    struct opened_file *opened = find_planned(registry_bottom(registry), opener, path);
    if (opened) {
        arena_own(arena, opened, release);
    } else if (file_is_there(path)) {
        opened = open_anew(arena, opener, path);
        if (opened->alias)
            INVALID("%s: %s is a whole %s, so use its path as a node's type", origin->where, path,
                    json_get(opened->alias, "type")->valuestring);
        if (!opened->type)
            return false;
        add_planned(registry, opened);
    } else {
        report_missing(arena, origin->where, origin->value.text, path);
        return false;
    }
    *handle = opened->handle;
    return true;
}

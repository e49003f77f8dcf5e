#include "cli/io/preset_file.h"

#include "base/json_rewrite.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/status.h"

#include <pthread.h>
#include <stdatomic.h>

/* Seconds. A fader that keeps moving costs the disk two writes a second. */
static const double look_interval = 0.05, save_interval = 0.5;

struct preset_file {
    const char *path;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_stopping, is_changed;
    pthread_mutex_t lock; /* for `unsaved` */
    cJSON *latest;        /* each pin's last value that was put */
    cJSON *unsaved; /* those that the file has yet to get; the user may have edited the others */
};

/* Gives the text too. NULL and an error if it is no preset. */
static const cJSON *read_preset(struct arena *arena, const char *path, const char **text)
{
    *text = os_file_stamp(path) ? file_read_text(arena, path, NULL) : "";
    if (!*text)
        return NULL;
    if (!(*text)[strspn(*text, " \t\r\n")])
        *text = "{\n}\n";
    const cJSON *values = json_parse(arena, *text, path);
    const bool is_document =
        json_get(values, "pinhole") &&
        (json_get(values, "outputs") || cJSON_IsObject(json_get(values, "nodes")));
    if (!values || (cJSON_IsObject(values) && !is_document))
        return values;
    INVALID("%s is %s; a preset is an object of pins and values, such as {\"softness\": 2}", path,
            is_document ? "a graph or a node's file" : "no preset");
    return NULL;
}

/* Renaming would replace a write-protected file as readily as any other. */
static bool is_writable(const char *path)
{
    FILE *file = os_open(path, "r+b");
    if (file)
        fclose(file);
    return file || !os_file_stamp(path);
}

/* A pin may have got another value meanwhile. */
static void note_saved(struct preset_file *file, const cJSON *values)
{
    pthread_mutex_lock(&file->lock);
    JSON_EACH (value, values)
        if (cJSON_Compare(value, json_get(file->unsaved, value->string), true))
            cJSON_DeleteItemFromObjectCaseSensitive(file->unsaved, value->string);
    pthread_mutex_unlock(&file->lock);
}

struct saving {
    struct arena arena;
    struct preset_file *file;
};

static void write_values(void *argument)
{
    struct saving *saving = argument;
    struct arena *arena = &saving->arena;
    struct preset_file *file = saving->file;
    const char *text = NULL;
    pthread_mutex_lock(&file->lock);
    cJSON *values = cJSON_Duplicate(file->unsaved, true);
    pthread_mutex_unlock(&file->lock);
    json_own(arena, values);
    const cJSON *stored = read_preset(arena, file->path, &text);
    if (!stored)
        return;
    cJSON *merged = json_own(arena, cJSON_Duplicate(stored, true));
    JSON_EACH (value, values)
        json_put(arena, merged, value->string, cJSON_Duplicate(value, true));
    const char *new_text = json_rewrite(arena, text, stored, merged);
    if (same(new_text, text) ||
        (is_writable(file->path) && os_write_file_durably(file->path, new_text, strlen(new_text))))
        note_saved(file, values);
    else
        file_error(PH_ERROR_WRITE, file->path);
}

static ph_status save(struct preset_file *file)
{
    struct saving saving = {.file = file};
    const int earlier_errors = error_count();
    file->is_changed = false;
    error_try(&saving.arena, write_values, &saving);
    arena_free(&saving.arena);
    if (error_count() == earlier_errors)
        return PH_OK;
    file->is_changed = true;
    return error_status();
}

/* A full disk may get room again, so the show goes on, and so do the attempts. */
static void *keep_saving(void *argument)
{
    struct preset_file *file = argument;
    bool is_failing = false;
    for (double last = 0; !file->is_stopping; os_sleep(look_interval)) {
        if (!file->is_changed || os_seconds() < last + save_interval)
            continue;
        last = os_seconds();
        const bool has_failed = save(file) != PH_OK;
        if (has_failed && !is_failing)
            fprintf(stderr, "warning: the preset is not being saved: %s\n", error_text());
        else if (is_failing && !has_failed)
            fprintf(stderr, "%s is being saved again\n", file->path);
        is_failing = has_failed;
        error_clear();
    }
    return NULL;
}

static void stop_thread(struct preset_file *file)
{
    file->is_stopping = true;
    if (file->has_thread)
        pthread_join(file->thread, NULL);
    file->has_thread = false;
}

static void close_file(void *argument)
{
    struct preset_file *file = argument;
    stop_thread(file);
    pthread_mutex_destroy(&file->lock);
}

ph_status preset_file_open(struct arena *arena, const char *path, struct preset_file **result,
                           const cJSON **values)
{
    const char *folder = os_folder_of(arena, os_real_path(arena, path));
    const char *text = NULL;
    if (!os_is_folder(folder))
        return INVALID("%s: there is no folder %s; make it first", path, folder);
    if (!(*values = read_preset(arena, path, &text)))
        return error_status();
    if (!os_file_stamp(path))
        fprintf(stderr, "there is no preset %s yet; the first change will make it\n", path);
    os_remove_abandoned_outputs(folder);
    struct preset_file *file = *result =
        NEW(arena, struct preset_file, path, .latest = json_own(arena, cJSON_CreateObject()),
            .unsaved = json_own(arena, cJSON_CreateObject()));
    pthread_mutex_init(&file->lock, NULL);
    arena_own(arena, file, close_file);
    return PH_OK;
}

static bool put_copy(cJSON *values, const char *pin, const cJSON *value)
{
    cJSON *copy = cJSON_Duplicate(value, true);
    return json_get(values, pin) ? cJSON_ReplaceItemInObjectCaseSensitive(values, pin, copy)
                                 : cJSON_AddItemToObject(values, pin, copy);
}

ph_status preset_file_put(struct preset_file *file, const char *pin, const cJSON *value)
{
    pthread_mutex_lock(&file->lock);
    const bool is_put = put_copy(file->latest, pin, value) && put_copy(file->unsaved, pin, value);
    pthread_mutex_unlock(&file->lock);
    file->is_changed = true;
    file->has_thread =
        file->has_thread || pthread_create(&file->thread, NULL, keep_saving, file) == 0;
    return is_put && file->has_thread ? PH_OK : error_out_of_memory();
}

ph_status preset_file_follow(struct preset_file *file, const char *pin, const cJSON *value)
{
    return cJSON_Compare(value, json_get(file->latest, pin), true)
               ? PH_OK
               : preset_file_put(file, pin, value);
}

ph_status preset_file_finish(struct preset_file *file)
{
    stop_thread(file);
    return file->is_changed ? save(file) : PH_OK;
}

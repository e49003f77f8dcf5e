#include "cli/io/overwrite.h"

#include "base/error.h"
#include "base/json.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/io/destination.h"
#include "cli/io/osc_address.h"
#include "cli/io/sequence.h"
#include "cli/io/source.h"
#include "cli/status.h"

const char *identity_of(struct arena *arena, const char *path)
{
    return arena_format(arena, "%llx", (unsigned long long)os_file_stamp(path));
}

struct inputs {
    const ph_graph *graph; /* knows its own files, such as stills and models */
    struct map of_sources; /* from each file's identity to its name */
};

static struct map files_of_sources(const struct options *options)
{
    struct arena *arena = options->arena;
    struct map files = {0};
    EACH (input, options->inputs) {
        const string_list paths =
            source_files(arena, same(input->text, "-") ? "/dev/stdin" : input->text);
        EACH (path, paths)
            map_put(arena, &files, identity_of(arena, path), (void *)path);
    }
    return files;
}

/* Also one that this run does not use. */
static bool is_document(struct arena *arena, const char *path)
{
    const cJSON *json =
        has_ending(path, ".json") && os_is_file(path) ? json_read(arena, path, NULL) : NULL;
    error_clear();
    return cJSON_IsObject(json) && json_get(json, "pinhole");
}

static ph_status check_replaceable(struct arena *arena, const char *path,
                                   const struct inputs *inputs)
{
    if (os_is_folder(path))
        return INVALID("%s is a folder; name a file in it", path);
    if (!os_is_file(path))
        return PH_OK;
    if (map_get(&inputs->of_sources, identity_of(arena, path)) ||
        ph_graph_reads_file(inputs->graph, path))
        return INVALID("%s is also an input, and would be overwritten; choose another name", path);
    FILE *file = os_open(path, "r+b");
    if (!file)
        return file_error(PH_ERROR_INVALID, path);
    fclose(file);
    return PH_OK;
}

static ph_status check_creatable(const struct options *options, const char *name)
{
    struct arena *arena = options->arena;
    const char *folder = os_folder_of(arena, name);
    struct os_output trial = {0};
    if (!os_is_folder(folder))
        return INVALID("%s: there is no folder %s; make it first", name, folder);
    /* Opening a pipe would end its reader. */
    if (os_file_stamp(name) && !os_is_file(name))
        return PH_OK;
    if (!os_output_open(&trial, name))
        return file_error(PH_ERROR_WRITE, name);
    /* Not `folder`, since a link leads elsewhere. A batch does this itself. */
    if (!options->is_in_batch)
        os_remove_abandoned_outputs(os_folder_of(arena, trial.path));
    os_output_abandon(&trial);
    return PH_OK;
}

static ph_status check_one(const struct options *options, const char *name,
                           const struct inputs *inputs)
{
    struct arena *arena = options->arena;
    if (same(name, "-"))
        return PH_OK;
    if (strstr(name, "://"))
        return INVALID("%s: of URLs, only osc:// and tuio:// can be written; to stream, pipe "
                       "--out PIN=- into ffmpeg",
                       name);
    const string_list paths = sequence_files(arena, name);
    EACH (path, paths)
        TRY(check_replaceable(arena, path, inputs));
    if (is_document(arena, name))
        return INVALID("%s is a graph or a node's file, and would be overwritten; choose another "
                       "name",
                       name);
    return check_creatable(options, name);
}

static bool collide(struct arena *arena, const char *a, const char *b)
{
    char late_a[OS_PATH_BYTES];
    char late_b[OS_PATH_BYTES];
    /* Sequences that differ only in their padding meet once the numbers are long. */
    sequence_name(os_file_name_of(a), UINT64_MAX, late_a);
    sequence_name(os_file_name_of(b), UINT64_MAX, late_b);
    const bool names_meet = same(late_a, late_b) || sequence_has(os_file_name_of(a), late_b) ||
                            sequence_has(os_file_name_of(b), late_a);
    return (os_is_file(a) && os_same_file(a, b)) ||
           (names_meet && os_same_file(os_folder_of(arena, a), os_folder_of(arena, b)));
}

ph_status check_destinations(const struct options *options, const ph_graph *graph)
{
    struct arena *arena = options->arena;
    const char *const others[] = {options->stats, options->trace, options->screenshot};
    const struct inputs inputs = {graph, files_of_sources(options)};
    string_list names = {0};
    EACH (output, options->outputs)
        if (!is_osc_url(output->text))
            APPEND(arena, names, output->text);
    for (int i = 0; i < COUNT_OF(others); i++)
        if (others[i])
            APPEND(arena, names, others[i]);

    for (int i = 0; i < names.count; i++) {
        if (options->preset && collide(arena, names.items[i], options->preset))
            return INVALID("%s is the preset, and would be overwritten; choose another name",
                           names.items[i]);
        TRY(check_one(options, names.items[i], &inputs));
        for (int j = 0; j < i; j++)
            if (collide(arena, names.items[i], names.items[j]))
                return INVALID("two outputs would be written to %s; give each its own name",
                               names.items[i]);
    }
    return PH_OK;
}

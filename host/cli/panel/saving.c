#include "cli/panel/saving.h"

#include "base/text.h"
#include "cli/status.h"

#define ENDING ".json"

uint64_t document_hash(ph_graph *graph)
{
    const char *json = "";
    ph_graph_json(graph, &json);
    return hash_bytes(HASH_SEED, json, strlen(json));
}

static void note_saved(struct saving *saving, const char *path)
{
    snprintf(saving->path, sizeof(saving->path), "%s", path);
    saving->file_stamp = os_file_stamp(path);
    saving->saved_hash = document_hash(saving->graph);
    if (os_same_file(path, saving->source))
        saving->source_stamp = saving->file_stamp;
}

void saving_open(struct saving *saving, ph_graph *graph, const char *subject)
{
    saving->graph = graph;
    saving->source = subject && has_ending(subject, ENDING) ? subject : "";
    note_saved(saving, saving->source);
}

bool saving_source_has_changed(const struct saving *saving)
{
    return os_file_stamp(saving->source) != saving->source_stamp;
}

void saving_note_reloaded(struct saving *saving)
{
    note_saved(saving, saving->source);
}

ph_status saving_save(struct saving *saving, struct request *request)
{
    struct arena *arena = request->arena;
    const char *given = json_string(request->body, "path", "saving");
    const char *path = arena_format(arena, "%s", given ? given : saving->path);
    const bool overwrites = json_flag(request->body, "overwrites", false, "saving");
    TRY(error_status());
    if (!has_ending(path, ENDING))
        return INVALID("a graph's file needs a name that ends in " ENDING);
    if (starts_with(path, "~"))
        return INVALID("%s: write the home folder out in place of ~", path);
    const bool is_own = os_same_file(path, saving->path);
    if (!overwrites && os_is_file(path) && (!is_own || os_file_stamp(path) != saving->file_stamp)) {
        const char *fact = is_own ? "has been changed by another program" : "is there already";
        json_put_text(arena, request->answer, "question",
                      arena_format(arena, "%s %s. Replace it?", path, fact));
        return PH_OK;
    }
    TRY(from_library(ph_graph_save(saving->graph, path)));
    note_saved(saving, path);
    return PH_OK;
}

ph_status saving_rescue(struct saving *saving, struct arena *arena, const char **message)
{
    const uint64_t hash = document_hash(saving->graph);
    *message = NULL;
    if (hash == saving->saved_hash || hash == saving->rescued_hash)
        return PH_OK;
    const char *own = *saving->path ? saving->path : "patch" ENDING;
    const char *stem = arena_string(arena, own, strlen(own) - strlen(ENDING));
    const char *path = arena_format(arena, "%s.unsaved" ENDING, stem);
    for (int number = 2; os_is_file(path); number++)
        path = arena_format(arena, "%s.unsaved-%d" ENDING, stem, number);
    TRY(from_library(ph_graph_save(saving->graph, path)));
    saving->rescued_hash = hash;
    *message =
        arena_format(arena, "The patch had changes that were not saved, so they are in %s", path);
    return PH_OK;
}

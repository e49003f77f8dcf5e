#include "cli/io/listing.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/io/clashes.h"
#include "cli/io/overwrite.h"
#include "cli/io/pattern.h"
#include "cli/io/sequence.h"

/* What cameras, editors and file managers leave among pictures. Anything else is tried, so that no
 * picture is passed over in silence. */
static const char *const sidecar_endings[] = {
    ".aae", ".csv", ".db",  ".dop", ".html", ".ini", ".json", ".jsonl",
    ".log", ".md",  ".pp3", ".srt", ".txt",  ".vtt", ".xml",  ".xmp",
};

static bool is_sidecar(const char *file)
{
    for (int i = 0; i < COUNT_OF(sidecar_endings); i++)
        if (has_ending(file, sidecar_endings[i]))
            return true;
    return false;
}

static const char *state_of_destinations(struct arena *arena, const struct job *job)
{
    struct text state = {.arena = arena};
    EACH (output, job->outputs)
        text_add(&state, "%s ", identity_of(arena, output->text));
    return text_string(&state);
}

static void add_file(struct listing *listing, const char *file)
{
    struct arena *arena = &listing->arena;
    const struct job *job = job_for(arena, listing->options, file);
    if (!job || map_get(&listing->destinations, job->file))
        return;
    APPEND(arena, listing->jobs, job);
    map_put(arena, &listing->destinations, job->file, (void *)state_of_destinations(arena, job));
}

static void add_files(struct listing *listing, const char *pattern)
{
    const bool takes_any_ending = os_is_folder(pattern) || ends_with(pattern, "*");
    const string_list files = pattern_files(&listing->arena, pattern);
    EACH (file, files)
        if (listing->is_of_pictures && takes_any_ending && is_sidecar(file))
            APPEND(&listing->arena, listing->sidecars, file);
        else
            add_file(listing, file);
}

struct request {
    struct listing *listing;
    const char *queued; /* a file to be listed with its neighbours, if the pattern lacks it */
};

static void list_files(void *argument)
{
    const struct request *request = argument;
    struct listing *listing = request->listing;
    add_files(listing, batch_source(listing->options)->text);
    if (request->queued && !map_get(&listing->destinations, request->queued)) {
        add_files(listing, os_folder_of(&listing->arena, request->queued));
        add_file(listing, request->queued);
    }
    listing->clashes = find_clashes(&listing->arena, &listing->jobs, &listing->sidecars);
}

static void empty(void *argument)
{
    struct listing *listing = argument;
    arena_free(&listing->arena);
    *listing =
        (struct listing){.options = listing->options, .is_of_pictures = listing->is_of_pictures};
}

static ph_status list_anew(struct listing *listing, const char *queued)
{
    empty(listing);
    const ph_status status =
        error_try(&listing->arena, list_files, &(struct request){listing, queued});
    if (status != PH_OK)
        empty(listing);
    return status;
}

static ph_status refuse_clash(const struct listing *listing, const struct job *job)
{
    const char *clash = map_get(&listing->clashes, job->file);
    return clash ? INVALID("%s", clash) : PH_OK;
}

struct listing *listing_create(const struct options *options, bool is_of_pictures)
{
    struct listing *listing =
        NEW(options->arena, struct listing, .options = options, .is_of_pictures = is_of_pictures);
    return arena_own(options->arena, listing, empty);
}

ph_status listing_check_all(struct listing *listing)
{
    TRY(list_anew(listing, NULL));
    if (!listing->jobs.count)
        return INVALID(
            "%s: there are no such files%s", batch_source(listing->options)->text,
            listing->sidecars.count
                ? ", only sidecars and notes; to take those, name their ending, as in *.json"
                : "");
    EACH (job, listing->jobs)
        TRY(refuse_clash(listing, job));
    return PH_OK;
}

/* A sequence's files are too many to be noted, so any that lies among the inputs may be new. */
static bool is_as_listed(const struct listing *listing, struct arena *scratch,
                         const struct job *job)
{
    EACH (output, job->outputs)
        if (is_sequence(output->text) &&
            os_same_file(os_folder_of(scratch, output->text), os_folder_of(scratch, job->file)) &&
            sequence_files(scratch, output->text).count)
            return false;
    const char *before = map_get(&listing->destinations, job->file);
    return before && same(before, state_of_destinations(scratch, job));
}

ph_status listing_check_one(struct listing *listing, struct arena *scratch, const struct job *job)
{
    if (!is_as_listed(listing, scratch, job) || map_get(&listing->clashes, job->file))
        TRY(list_anew(listing, job->file));
    return refuse_clash(listing, job);
}

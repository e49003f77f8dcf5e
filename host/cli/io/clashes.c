#include "cli/io/clashes.h"

#include "base/os.h"
#include "base/text.h"
#include "cli/io/overwrite.h"
#include "cli/io/sequence.h"

/* A name that a job reads or writes. */
struct claim {
    const struct job *job; /* NULL for a sidecar */
    const char *name;      /* as the user spelt it */
    const char *path;      /* the same for every way to spell it */
    bool writes, is_sequence;
};

/* The first claim to each file and sequence, among those that read or those that write. */
struct side {
    struct map files, sequences;
};

struct search {
    struct arena *arena;
    LIST(const struct claim) claims;
    struct side read, written;
    struct map read_by_identity; /* finds a file under any other name too */
    struct map clashes;
};

/* Neither the file nor its folders need be there yet. */
static const char *resolved(struct arena *arena, const char *path)
{
    if (os_file_stamp(path) || same(path, "."))
        return os_real_path(arena, path);
    const char *folder = resolved(arena, os_folder_of(arena, path));
    const char *name = os_file_name_of(path);
    if (same(name, ".."))
        return os_folder_of(arena, folder);
    return !*name || same(name, ".") ? folder : arena_format(arena, "%s/%s", folder, name);
}

static void add_claim(struct search *search, const struct job *job, const char *name, bool writes)
{
    struct arena *arena = search->arena;
    const char *path = resolved(arena, name);
    /* A file that has %d in its own name is refused when its turn comes. */
    struct claim *claim = NEW(arena, struct claim, job, name, path, writes,
                              is_sequence(path) && job && !is_sequence(job->file));
    struct side *side = writes ? &search->written : &search->read;
    struct map *map = claim->is_sequence ? &side->sequences : &side->files;
    const char *key = claim->is_sequence ? sequence_unpadded(arena, path) : path;
    if (!map_get(map, key))
        map_put(arena, map, key, claim);
    if (!writes && os_is_file(name))
        map_put(arena, &search->read_by_identity, identity_of(arena, name), claim);
    APPEND(arena, search->claims, claim);
}

static void blame(struct search *search, const struct job *job, const char *message)
{
    if (!map_get(&search->clashes, job->file))
        map_put(search->arena, &search->clashes, job->file, (void *)message);
}

static const char *describe(struct arena *arena, const struct claim *writer,
                            const struct claim *other)
{
    if (!other->job)
        return arena_format(arena,
                            "%s is among the batch's files, and would be overwritten; write to "
                            "another folder, or name the pictures alone, as in *.jpg",
                            other->name);
    if (!other->writes)
        return arena_format(
            arena, "%s is also an input, and would be overwritten; write to another folder",
            other->name);
    if (same(writer->path, other->path))
        return arena_format(arena, "%s and %s would both be written to %s; %s", other->job->file,
                            writer->job->file, writer->name,
                            same(writer->job->name, other->job->name)
                                ? "put {ext} in its name"
                                : "give each output its own folder");
    return arena_format(arena,
                        "%s and %s would be written to %s and %s, which can be the same files; "
                        "give each a folder, as in {name}/%%04d.png",
                        other->job->file, writer->job->file, other->name, writer->name);
}

/* They have a file in common. A job's own outputs are compared when it runs. */
static void meet(struct search *search, const struct claim *a, const struct claim *b)
{
    if (!b || (!a->writes && !b->writes) || (a->writes && b->writes && a->job == b->job))
        return;
    const char *message = describe(search->arena, a->writes ? a : b, a->writes ? b : a);
    if (a->writes)
        blame(search, a->job, message);
    if (b->writes)
        blame(search, b->job, message);
}

/* Any of the digits in a row in the file's name may be a sequence's number. */
static void meet_sequences(struct search *search, const struct claim *claim, const char *path,
                           const struct map *sequences)
{
    char key[OS_PATH_BYTES];
    for (const char *start = os_file_name_of(path); sequences->count && *start; start++) {
        for (const char *end = start + strspn(start, DIGITS); end > start; end--) {
            snprintf(key, sizeof(key), "%.*s%%d%s", (int)(start - path), path, end);
            const struct claim *other = map_get(sequences, key);
            if (other && sequence_has(other->path, path))
                meet(search, claim, other);
        }
    }
}

/* If two sequences meet, the first or a late file of one is in the other. */
static void meet_side(struct search *search, const struct claim *claim, const struct side *side)
{
    if (!claim->is_sequence) {
        meet(search, claim, map_get(&side->files, claim->path));
        meet_sequences(search, claim, claim->path, &side->sequences);
        return;
    }
    char path[OS_PATH_BYTES];
    sequence_name(claim->path, 0, path);
    meet_sequences(search, claim, path, &side->sequences);
    sequence_name(claim->path, UINT32_MAX, path);
    meet_sequences(search, claim, path, &side->sequences);
}

struct map find_clashes(struct arena *arena, const job_list *jobs, const string_list *sidecars)
{
    struct search search = {.arena = arena};
    EACH (sidecar, *sidecars)
        add_claim(&search, NULL, sidecar, false);
    EACH (job, *jobs) {
        EACH (input, job->inputs)
            add_claim(&search, job, input->text, false);
        EACH (output, job->outputs)
            add_claim(&search, job, output->text, true);
    }
    EACH (claim, search.claims) {
        meet_side(&search, claim, &search.written);
        if (!claim->writes)
            continue;
        meet_side(&search, claim, &search.read);
        if (os_is_file(claim->name))
            meet(&search, claim,
                 map_get(&search.read_by_identity, identity_of(arena, claim->name)));
    }
    return search.clashes;
}

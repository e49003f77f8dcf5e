#include "cli/commands/batch.h"

#include "base/text.h"
#include "cli/commands/frames.h"
#include "cli/interrupts.h"
#include "cli/io/gpu_frames.h"
#include "cli/io/listing.h"
#include "cli/io/sequence.h"
#include "cli/status.h"

enum outcome { WRITTEN, SKIPPED, BAD, FAILED, STOPPED, OUTCOME_COUNT };
/* A bad file would be bad again, where a failure, such as a full disk, may pass. */
static const char *const outcome_names[] = {"written", "skipped", "bad", "failed", "stopped"};

struct batch {
    const struct options *options;
    struct session *shared; /* has the graph, and no sources */
    struct listing *listing;
    struct gpu_frames *gpu_frames;
    struct map known_folders;
    string_list folders; /* that have been written to */
    int total;           /* 0 for a queue */
    int counts[OUTCOME_COUNT];
    ph_status fatal; /* what would spoil every further file too */
};

/* One file's turn. All that it opens is in its arena. */
struct turn {
    struct batch *batch;
    const char *file;
    struct arena arena;
    enum outcome outcome;
};

static int count_done(const struct batch *batch)
{
    return batch->counts[WRITTEN] + batch->counts[SKIPPED] + batch->counts[BAD] +
           batch->counts[FAILED];
}

/* A folder is swept once, since that reads all of its names. */
static ph_status prepare_folder(struct batch *batch, struct arena *scratch, const char *file)
{
    struct arena *arena = batch->options->arena;
    const char *folder = os_folder_of(scratch, file);
    if (!os_make_folder(folder))
        return file_error(PH_ERROR_WRITE, folder);
    if (!map_get(&batch->known_folders, folder)) {
        folder = arena_format(arena, "%s", folder);
        map_put(arena, &batch->known_folders, folder, batch);
        APPEND(arena, batch->folders, folder);
        os_remove_abandoned_outputs(folder);
    }
    return PH_OK;
}

static ph_status run_job(struct turn *turn, const struct job *job)
{
    struct batch *batch = turn->batch;
    struct arena *arena = &turn->arena;
    struct options *options = arena_copy(arena, batch->options, sizeof(*options));
    options->arena = arena;
    options->inputs = job->inputs;
    options->outputs = job->outputs;
    options->is_in_batch = true;
    struct session *session = NEW(arena, struct session, options, batch->shared->context,
                                  batch->shared->graph, .report = batch->shared->report);
    for (int i = 0; i < job->outputs.count; i++)
        if (is_sequence(job->outputs.items[i]->text) !=
            is_sequence(batch->options->outputs.items[i]->text))
            return INVALID("%s: the %% in its name would be taken for a frame's number; rename it",
                           job->file);

    session->pairing.gpu_frames = batch->gpu_frames;
    TRY(from_library(ph_graph_restart(session->graph)));
    TRY(pairing_open(&session->pairing, options, session->context, session->graph));
    EACH (output, job->outputs)
        TRY(prepare_folder(batch, arena, output->text));
    TRY(session_start(session));
    run_frames(session, arena_format(arena, "file %d of %d", count_done(batch) + 1, batch->total));
    turn->outcome = is_interrupted() ? STOPPED : WRITTEN;
    return session_finish(session, NULL);
}

static void take_turn(void *argument)
{
    struct turn *turn = argument;
    const struct batch *batch = turn->batch;
    const struct job *job = job_for(&turn->arena, batch->options, turn->file);
    if (!job ||
        (batch->options->queue && listing_check_one(batch->listing, &turn->arena, job) != PH_OK))
        return;
    if (batch->options->resume && job_is_finished(job))
        turn->outcome = SKIPPED;
    else
        run_job(turn, job);
}

static void print_line(cJSON *json)
{
    char *line = cJSON_PrintUnformatted(json);
    puts(line ? line : "{}");
    cJSON_free(line);
    cJSON_Delete(json);
}

static void answer(const char *file, enum outcome outcome)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "file", file);
    cJSON_AddStringToObject(json, "outcome", outcome_names[outcome]);
    if (error_status() != PH_OK)
        cJSON_AddStringToObject(json, "error", error_text());
    print_line(json);
    fflush(stdout);
}

static void process(struct batch *batch, const char *file)
{
    struct turn turn = {batch, .file = file};
    batch->shared->file = file;
    const ph_status status = error_try(&turn.arena, take_turn, &turn);
    arena_free(&turn.arena);
    turn.outcome = status == PH_OK ? turn.outcome : status == PH_ERROR_INVALID ? BAD : FAILED;
    batch->counts[turn.outcome]++;
    batch->fatal = status == PH_ERROR_DEVICE || status == PH_ERROR_BUILD ? status : PH_OK;
    if (batch->options->queue)
        answer(file, turn.outcome);
    else if (status != PH_OK && strstr(error_text(), file))
        fprintf(stderr, "%s%s\n", start_of_line(), error_text());
    else if (status != PH_OK)
        fprintf(stderr, "%s%s: %s\n", start_of_line(), file, error_text());
    error_clear();
}

static void process_queue(struct batch *batch)
{
    char line[OS_PATH_BYTES + 2];
    while (!batch->fatal && !is_interrupted() && fgets(line, sizeof(line), stdin)) {
        while (ends_with(line, "\n") || ends_with(line, "\r"))
            line[strlen(line) - 1] = '\0';
        if (*line)
            process(batch, line);
    }
}

static void list(const struct options *options, const job_list *jobs)
{
    EACH (job, *jobs) {
        cJSON *json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, "file", job->file);
        cJSON *outputs = cJSON_AddArrayToObject(json, "outputs");
        EACH (output, job->outputs)
            cJSON_AddItemToArray(outputs, cJSON_CreateString(output->text));
        cJSON_AddBoolToObject(json, "skipped", options->resume && job_is_finished(job));
        print_line(json);
    }
}

static ph_status sum_up(const struct batch *batch)
{
    const int *counts = batch->counts;
    const int lost = counts[BAD] + counts[FAILED];
    const int left = batch->total ? batch->total - count_done(batch) : 0;
    struct text summary = {.arena = batch->options->arena};
    text_add(&summary, "%d written", counts[WRITTEN]);
    if (counts[SKIPPED])
        text_add(&summary, ", %d finished already", counts[SKIPPED]);
    if (lost)
        text_add(&summary, ", %d failed", lost);
    if (left)
        text_add(&summary, ", %d left; --resume goes on from here", left);
    fprintf(stderr, "%s", start_of_line());
    if (lost)
        return error_add(batch->fatal     ? batch->fatal
                         : counts[FAILED] ? PH_ERROR_WRITE
                                          : PH_ERROR_INVALID,
                         "%s", summary.data);
    if (left || os_is_terminal(stderr))
        fprintf(stderr, "%s\n", summary.data);
    return PH_OK;
}

ph_status run_batch(const struct options *options)
{
    struct batch batch = {.options = options};
    ph_pin_info pin;
    TRY(check_batch(options));
    TRY(session_open_graph(options, 0, &batch.shared));
    bool is_of_pictures = false;
    EACH (input, options->inputs)
        if (from_library(ph_graph_find_pin(batch.shared->graph, PH_INPUTS, input->pin, &pin)) ==
                PH_OK &&
            input == batch_source(options))
            is_of_pictures = pin.type == PH_TYPE_IMAGE;
    TRY(error_status());
    batch.listing = listing_create(options, is_of_pictures);
    if (!options->queue || options->list)
        TRY(listing_check_all(batch.listing));
    const job_list jobs = batch.listing->jobs; /* none for a queue */
    if (options->list) {
        list(options, &jobs);
        return PH_OK;
    }

    batch.total = jobs.count;
    batch.gpu_frames = gpu_frames_create(options->arena, batch.shared->context);
    catch_interrupts();
    if (options->queue)
        process_queue(&batch);
    EACH (job, jobs)
        if (!batch.fatal && !is_interrupted())
            process(&batch, job->file);
    /* Another process of the same batch may have been killed meanwhile. */
    EACH (folder, batch.folders)
        os_remove_abandoned_outputs(folder);
    control_finish(&batch.shared->control);
    return options->queue ? error_status() : sum_up(&batch);
}

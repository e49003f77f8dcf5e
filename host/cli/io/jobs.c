#include "cli/io/jobs.h"

#include "base/error.h"
#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/io/overwrite.h"
#include "cli/io/pattern.h"
#include "cli/io/sequence.h"

#define NAME "{name}"
#define ENDING "{ext}"

const struct assignment *batch_source(const struct options *options)
{
    EACH (input, options->inputs)
        if (is_pattern(input->text))
            return input;
    EACH (output, options->outputs)
        if (strstr(output->text, NAME) && options->inputs.count)
            return options->inputs.items[0];
    return NULL;
}

ph_status check_batch(const struct options *options)
{
    const struct assignment *source = batch_source(options);
    if (options->stats || options->trace || options->listen || options->oscquery ||
        options->panel || options->loop)
        INVALID("a batch takes none of --stats, --trace, --listen, --oscquery, --panel and --loop");
    EACH (input, options->inputs)
        if (input != source && (is_pattern(input->text) || same(input->text, "-")))
            INVALID("--in %s=%s: %s names the batch's files already; pair others with them by " NAME
                    ", as in masks/" NAME ".png",
                    input->pin, input->text, source->text);
    bool are_named = options->outputs.count;
    EACH (output, options->outputs)
        are_named &= strstr(output->text, NAME) && !strstr(output->text, "://");
    if (!are_named)
        INVALID("%s stands for many files; to run on them one by one, each --out needs " NAME
                ", as in out/" NAME ".png; to take them together, as the frames of one run, name "
                "them by their numbers, as in %s%%04d.png",
                source->text, pattern_base(options->arena, source->text));
    return error_status();
}

/* In one pass, since a file's own name may have braces in it. */
static const char *filled(struct arena *arena, const char *text, const char *name,
                          const char *ending)
{
    struct text result = {.arena = arena};
    while (*text) {
        const char *mark = starts_with(text, NAME)     ? NAME
                           : starts_with(text, ENDING) ? ENDING
                                                       : NULL;
        if (mark)
            text_add(&result, "%s", same(mark, NAME) ? name : ending);
        else
            text_append(&result, text, 1);
        text += mark ? strlen(mark) : 1;
    }
    return text_string(&result);
}

const struct job *job_for(struct arena *arena, const struct options *options, const char *file)
{
    const struct assignment *source = batch_source(options);
    const char *base = pattern_base(arena, source->text);
    if (same(base, "./") && !starts_with(file, base) && !os_is_absolute(file))
        file = arena_format(arena, "%s%s", base, file);
    if (!starts_with(file, base) || starts_with(file + strlen(base), "../") ||
        strstr(file + strlen(base), "/../")) {
        INVALID("%s is not in %s", file, base);
        return NULL;
    }
    const char *dot = strrchr(os_file_name_of(file), '.');
    const char *start = file + strlen(base);
    const char *name = dot ? arena_string(arena, start, dot - start) : start;
    const char *ending = dot ? dot + 1 : "";

    struct job *job = NEW(arena, struct job, .file = file);
    EACH (input, options->inputs)
        APPEND(arena, job->inputs,
               NEW(arena, struct assignment, input->pin,
                   input == source ? file : filled(arena, input->text, name, ending)));
    EACH (output, options->outputs)
        APPEND(
            arena, job->outputs,
            NEW(arena, struct assignment, output->pin, filled(arena, output->text, name, ending)));
    return job;
}

static ph_status check_apart(struct arena *arena, const job_list *jobs)
{
    struct map read = {0};
    struct map written = {0};
    EACH (job, *jobs)
        EACH (input, job->inputs)
            map_put(arena, &read, identity_of(arena, input->text), (void *)job);
    EACH (job, *jobs) {
        EACH (output, job->outputs) {
            const struct job *other = map_get(&written, output->text);
            if (other && other != job)
                return INVALID("%s and %s would both be written to %s; put " ENDING " in its name",
                               other->file, job->file, output->text);
            if (os_is_file(output->text) && map_get(&read, identity_of(arena, output->text)))
                return INVALID("%s is also an input, and would be overwritten; write to another "
                               "folder",
                               output->text);
            map_put(arena, &written, output->text, (void *)job);
        }
    }
    return PH_OK;
}

ph_status jobs_list(const struct options *options, job_list *jobs)
{
    struct arena *arena = options->arena;
    const char *pattern = batch_source(options)->text;
    const string_list files = pattern_files(arena, pattern);
    if (!files.count)
        return INVALID("%s: there are no such files", pattern);
    EACH (file, files) {
        const struct job *job = job_for(arena, options, file);
        if (!job)
            return error_status();
        APPEND(arena, *jobs, job);
    }
    return check_apart(arena, jobs);
}

bool job_is_finished(const struct job *job)
{
    EACH (output, job->outputs) {
        if (is_sequence(output->text) || !os_is_file(output->text))
            return false;
        EACH (input, job->inputs)
            if (os_file_time(input->text) > os_file_time(output->text))
                return false;
    }
    return true;
}

#include "cli/io/jobs.h"

#include "base/error.h"
#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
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

/* After the first of the pattern's files that has a number. */
static const char *suggest_sequence(struct arena *arena, const char *pattern)
{
    const string_list files = pattern_files(arena, pattern);
    EACH (file, files) {
        const char *sequence = sequence_like(arena, file);
        if (sequence)
            return sequence;
    }
    return arena_format(arena, "%s%%04d.png", pattern_base(arena, pattern));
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
    EACH (value, options->values)
        if (strstr(value->text, NAME))
            INVALID("--set %s=%s: a value is the same for all files; " NAME
                    " is filled in only in --in and --out",
                    value->pin, value->text);
    bool are_named = options->outputs.count;
    EACH (output, options->outputs)
        are_named &= strstr(output->text, NAME) && !strstr(output->text, "://");
    if (!are_named)
        INVALID("%s stands for many files; to run on them one by one, each --out needs " NAME
                ", as in out/" NAME ".png; to take them together, as the frames of one run, name "
                "them by their numbers, as in %s",
                source->text, suggest_sequence(options->arena, source->text));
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

static bool is_plain_path(const char *path)
{
    return !starts_with(path, "./") && !starts_with(path, "../") && !os_is_absolute(path) &&
           !strstr(path, "/./") && !strstr(path, "/../") && !strstr(path, "//");
}

/* The way from `base` to the file, however that is spelt; NULL if it lies elsewhere. */
static const char *path_from(struct arena *arena, const char *base, const char *file)
{
    if (starts_with(file, base) && is_plain_path(file + strlen(base)))
        return file + strlen(base);
    if (same(base, "./") && is_plain_path(file))
        return file;
    const char *top = os_real_path(arena, base);
    const char *folder = os_real_path(arena, os_folder_of(arena, file));
    if (same(folder, top))
        return os_file_name_of(file);
    if (!starts_with(folder, top) || !strchr(OS_SLASHES, folder[strlen(top)]))
        return NULL;
    const char *path =
        arena_format(arena, "%s/%s", folder + strlen(top) + 1, os_file_name_of(file));
    return is_plain_path(path) ? path : NULL;
}

const struct job *job_for(struct arena *arena, const struct options *options, const char *file)
{
    const struct assignment *source = batch_source(options);
    const char *base = pattern_base(arena, source->text);
    const char *path = path_from(arena, base, file);
    if (!path) {
        INVALID("%s is not in %s", file, base);
        return NULL;
    }
    file = arena_format(arena, "%s%s", base, path);
    const char *dot = strrchr(os_file_name_of(path), '.');
    const char *name = dot ? arena_string(arena, path, dot - path) : path;
    const char *ending = dot ? dot + 1 : "";

    struct job *job = NEW(arena, struct job, .file = file, .name = name);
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

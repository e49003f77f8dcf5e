#include "cli/io/source.h"

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/interrupts.h"
#include "cli/io/json_data.h"
#include "cli/io/media.h"
#include "cli/io/npy.h"
#include "cli/io/sequence.h"
#include "cli/status.h"

#include <errno.h>
#include <stdlib.h>

#define FILE_URL "file://"

/* Short enough that a window stays responsive while a source is silent. */
static const double patience = 0.05;
static const double retry_seconds = 0.5;

/* What is said of this port goes before what is said of all. */
static struct media_color stated_color(const struct options *options, const char *port)
{
    struct media_color color = {0};
    EACH (stated, options->colors) {
        if (stated->port && same(stated->port, port))
            return stated->color;
        color = stated->port ? color : stated->color;
    }
    return color;
}

static ph_status set_raw_color(ph_frame *frame, struct media_color color)
{
    if (color.standard > MEDIA_BT709)
        return INVALID("--raw frames can only be bt601 or bt709; pipe the others in a container, "
                       "with --in PORT=/dev/stdin");
    const bool is_bt709 = color.standard ? color.standard == MEDIA_BT709
                                         : media_is_high_definition(frame->width, frame->height);
    frame->color_space = (is_bt709 ? PH_BT709 : PH_BT601) + color.is_full_range;
    return PH_OK;
}

static ph_status open_raw(const struct options *options, struct source *source)
{
    char *end = NULL;
    if (!options->raw)
        return INVALID("frames from standard input need --raw WxH:FORMAT, such as 1920x1080:rgba8");
    const long width = strtol(options->raw, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (width < 1 || height < 1 || width > PH_MAX_IMAGE_SIDE || height > PH_MAX_IMAGE_SIDE ||
        *end != ':')
        return INVALID("--raw needs WxH:FORMAT with sides of 1 to %d, not \"%s\"",
                       PH_MAX_IMAGE_SIDE, options->raw);
    source->frame = (ph_frame){ph_format_named(end + 1), (int32_t)width, .height = (int32_t)height};
    if (!source->frame.format) {
        struct guess guess = {.wanted = end + 1};
        for (ph_format format = 1; ph_format_name(format); format++)
            guess_consider(&guess, ph_format_name(format));
        return INVALID("--raw has no format \"%s\"%s", end + 1, guess_hint(&guess));
    }
    const int64_t bytes =
        ph_format_bytes(source->frame.format, source->frame.width, source->frame.height);
    if (bytes > INT32_MAX)
        return INVALID("--raw %s is past the limit of 2 GiB a frame", options->raw);
    source->is_raw = source->info.is_pipe = true;
    source->frames = source->frame.planes[0] = arena_allocate(options->arena, bytes);
    return set_raw_color(&source->frame, source->wanted.color);
}

/* Gives how many frames the file has in `count`. */
static ph_status read_array(struct arena *arena, struct source *source, const char *path,
                            int64_t *count)
{
    ph_pin_info pin;
    TRY(from_library(ph_graph_find_pin(source->graph, PH_INPUTS, source->port, &pin)));
    *count = 1;
    source->frame = (ph_frame){0};
    if (has_ending(path, ".npy"))
        return npy_read(arena, path, pin.type, &source->frame, count);
    const cJSON *json = json_read(arena, path, NULL);
    return json ? json_to_frame(arena, json, &pin, PH_FORMAT_NONE, path, &source->frame)
                : error_status();
}

static ph_status open_array(struct arena *arena, struct source *source)
{
    source->info.frame_count = source->wanted.file_count;
    if (source->wanted.file_count)
        return PH_OK;
    TRY(read_array(arena, source, source->wanted.name, &source->info.frame_count));
    source->info.is_still = source->info.frame_count == 1;
    source->frames = source->frame.planes[0];
    return PH_OK;
}

static ph_status set_from_file(struct arena *arena, ph_graph *graph,
                               const struct assignment *assignment)
{
    if (!has_ending(assignment->text, ".json"))
        return INVALID("\"%s\" is a value; give it with --set, or in a .json file",
                       assignment->pin);
    const cJSON *json = json_read(arena, assignment->text, NULL);
    if (!json)
        return error_status();
    const char *text = json_line(arena, json);
    return from_library(ph_graph_set_text(graph, assignment->pin, text));
}

static void close_source(void *argument)
{
    struct source *source = argument;
    if (source->reader)
        source->media->close_reader(source->reader);
    source->reader = NULL;
    arena_free(&source->array);
}

string_list source_files(struct arena *arena, const char *name)
{
    string_list files = {0};
    name += starts_with(name, FILE_URL) ? strlen(FILE_URL) : 0;
    if (!os_is_file(name) && !strstr(name, "://"))
        return sequence_files(arena, name);
    APPEND(arena, files, name);
    return files;
}

static ph_status find_files(struct arena *arena, struct source *source)
{
    const string_list files = source_files(arena, source->name);
    if (!files.count)
        return INVALID("%s: no file has such a name; check the folder and the count of digits",
                       source->name);
    if (os_is_folder(files.items[0]))
        return INVALID("%s is a folder; name its images by their numbers, as in %s/%%04d.png",
                       files.items[0], files.items[0]);
    const bool is_numbered = !ends_with(source->name, os_file_name_of(files.items[0]));
    source->wanted.name = is_numbered ? source->name : files.items[0];
    source->wanted.files = files.items;
    source->wanted.file_count = is_numbered ? files.count : 0;
    return PH_OK;
}

/* Says why it waits, and again when the reason changes. */
static ph_status open_media(struct source *source, double seconds_to_wait)
{
    const double deadline = os_seconds() + seconds_to_wait;
    char reason[ERROR_BYTES] = "";
    ph_status status = PH_OK;
    while ((status = source_rewind(source)) == MEDIA_ABSENT) {
        /* After a mistake elsewhere, there will be no run to wait for. */
        if (os_seconds() >= deadline || error_count())
            return INVALID("%s", source->media->error());
        if (!same(reason, source->media->error()))
            fprintf(stderr, "%s\nwaiting for it; Ctrl-C gives up\n", source->media->error());
        snprintf(reason, sizeof(reason), "%s", source->media->error());
        os_sleep(retry_seconds);
    }
    if (*reason && status == PH_OK)
        fprintf(stderr, "%s has come\n", source->name);
    return status;
}

ph_status source_open(const struct options *options, ph_graph *graph, struct gpu_frames *gpu_frames,
                      const struct assignment *assignment, struct source **result)
{
    struct arena *arena = options->arena;
    const char *name = assignment->text;
    ph_pin_info pin;
    *result = NULL;
    TRY(from_library(ph_graph_find_pin(graph, PH_INPUTS, assignment->pin, &pin)));
    if (!ph_type_is_data(pin.type))
        return set_from_file(arena, graph, assignment);

    struct source *source = *result =
        arena_own(arena, NEW(arena, struct source, assignment->pin, .name = name), close_source);
    source->graph = graph;
    source->rate = options->rate;
    source->wanted.start = options->start;
    source->wanted.color = stated_color(options, source->port);
    source->wanted.decoding = options->decoding;
    source->wanted.find_cuda = gpu_frames_find_cuda;
    source->wanted.user = gpu_frames;
    if (same(name, "-"))
        return open_raw(options, source);
    TRY(find_files(arena, source));
    if (has_ending(name, ".npy") || has_ending(name, ".json"))
        return open_array(arena, source);
    if (pin.type != PH_TYPE_IMAGE)
        return INVALID("\"%s\" is a %s, which %s cannot supply; use %s.json", assignment->pin,
                       ph_type_name(pin.type), name, pin.type == PH_TYPE_MATRIX ? ".npy or " : "");
    source->media = media(arena, name);
    return source->media ? open_media(source, options->wait) : error_status();
}

static ph_status next_raw(struct source *source, double seconds)
{
    const ph_frame *frame = &source->frame;
    const size_t bytes = ph_format_bytes(frame->format, frame->width, frame->height);
    while (source->filled < bytes) {
        const int64_t count =
            os_read_within(stdin, source->frames + source->filled, bytes - source->filled, seconds);
        if (count < 0)
            return errno == EAGAIN ? PH_BUSY : file_error(PH_ERROR_INVALID, "standard input");
        /* Ctrl-C reaches the writer too, wherever it was. */
        if (count == 0 && ((source->filled == 0 && source->index > 0) || is_interrupted()))
            return MEDIA_END;
        if (count == 0)
            return INVALID(
                "standard input ended %zu bytes into frame %lld, which needs %zu; check --raw",
                source->filled, (long long)source->index, bytes);
        source->filled += count;
    }
    source->filled = 0;
    return PH_OK;
}

static ph_status next_decoded(struct source *source, double seconds)
{
    struct media_frame frame;
    ph_status status = PH_OK;
    while ((status = source->media->read(source->reader, seconds, &frame)) == MEDIA_NOTICE)
        fprintf(stderr, "%s\n", source->media->error());
    if (status == PH_OK) {
        source->frame = frame.pixels;
        source->span = frame.span;
        source->look = frame.look;
        source->is_in_cuda = frame.is_in_cuda;
        source->decoder = frame.decoder;
    }
    return from_media(status);
}

static void read_numbered_array(void *argument)
{
    struct source *source = argument;
    const char *path = source->wanted.files[source->index];
    int64_t count = 0;
    if (read_array(&source->array, source, path, &count) == PH_OK && count != 1)
        INVALID("%s has several frames, and each file of a sequence is one", path);
}

static ph_status next_array(struct source *source)
{
    ph_frame *frame = &source->frame;
    if (source->index == source->info.frame_count)
        return MEDIA_END;
    if (source->wanted.file_count) {
        close_source(source);
        return error_try(&source->array, read_numbered_array, source);
    }
    frame->planes[0] = source->frames +
                       source->index * ph_format_bytes(frame->format, frame->width, frame->height);
    return PH_OK;
}

/* For a source that has no times of its own. */
static struct media_span counted_span(int64_t index, struct media_rate rate)
{
    if (!rate.frames)
        return (struct media_span){0};
    return (struct media_span){(double)index * rate.seconds / rate.frames,
                               (double)rate.seconds / rate.frames};
}

static ph_status next_frame(struct source *source, double seconds)
{
    const ph_status status = source->is_raw  ? next_raw(source, seconds)
                             : source->media ? next_decoded(source, seconds)
                                             : next_array(source);
    if (status == PH_OK && !source->info.rate.frames && !source->info.is_live)
        source->span = counted_span(source->index, source->rate);
    if (!source->media)
        source->look.is_deep = media_is_deep(source->frame.format);
    source->index += status == PH_OK;
    return status;
}

static bool is_before_start(const struct source *source)
{
    const struct media_info *info = &source->info;
    return !info->can_skip && !info->is_live && !info->is_still &&
           media_ends_by(source->rate.frames ? source->span
                                             : counted_span(source->skipped, source->run_rate),
                         source->wanted.start);
}

static ph_status first_frame(struct source *source, double seconds)
{
    ph_status status = PH_OK;
    while ((status = next_frame(source, seconds)) == PH_OK && is_before_start(source)) {
        source->skipped++;
        if (is_interrupted())
            return PH_BUSY;
    }
    if (status == MEDIA_END && source->skipped && !is_interrupted())
        return INVALID("%s ends before --start %g", source->name, source->wanted.start);
    source->origin = source->skipped ? source->span.time : 0;
    return status;
}

ph_status source_next(struct source *source, bool waits)
{
    const double seconds = waits ? patience : 0;
    const ph_status status =
        source_has_begun(source) ? next_frame(source, seconds) : first_frame(source, seconds);
    if (status == PH_OK)
        source->span.time -= source->origin;
    source->is_fresh = status == PH_OK;
    source->is_late = status == PH_BUSY;
    return status;
}

bool source_has_begun(const struct source *source)
{
    return source->index > source->skipped;
}

void source_catch_up(struct source *source)
{
    const bool was_fresh = source->is_fresh;
    while (source->is_fresh)
        source_next(source, false);
    source->is_fresh = was_fresh;
}

ph_status source_first(struct source *source)
{
    ph_status status = PH_BUSY;
    while (status == PH_BUSY)
        status = source_next(source, true);
    return status;
}

ph_status source_rewind(struct source *source)
{
    if (source->info.is_pipe)
        return MEDIA_END;
    source->index = source->skipped = 0;
    source->is_fresh = false;
    if (!source->media)
        return PH_OK;
    close_source(source);
    TRY(from_media(source->media->open_reader(&source->wanted, &source->reader, &source->info)));
    source->rate = source->info.rate.frames ? source->info.rate : source->rate;
    return PH_OK;
}

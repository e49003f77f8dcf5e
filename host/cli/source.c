#include "cli/source.h"

#include "base/file.h"
#include "base/json.h"
#include "cli/data.h"

#include <stdio.h>
#include <stdlib.h>

/* Short enough that a window stays responsive while a camera is away. */
static const double patience = 0.05;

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
    source->is_raw = true;
    source->frames = source->frame.planes[0] = arena_allocate(options->arena, bytes);
    return PH_OK;
}

static ph_status open_array(struct arena *arena, struct source *source, const ph_pin_info *pin)
{
    source->info.frame_count = 1;
    if (has_ending(source->name, ".npy")) {
        TRY(npy_read(arena, source->name, pin->type, &source->frame, &source->info.frame_count));
    } else {
        const cJSON *json = json_read(arena, source->name, NULL);
        TRY(json ? json_to_frame(arena, json, pin, PH_FORMAT_NONE, source->name, &source->frame)
                 : error_status());
    }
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
    const char *text = arena_own(arena, cJSON_PrintUnformatted(json), cJSON_free);
    return from_library(ph_graph_set_text(graph, assignment->pin, text));
}

static void close_reader(void *argument)
{
    struct source *source = argument;
    if (source->reader)
        source->media->close_reader(source->reader);
    source->reader = NULL;
}

ph_status source_open(const struct options *options, ph_graph *graph,
                      const struct assignment *assignment, struct source **result)
{
    struct arena *arena = options->arena;
    const char *name = assignment->text;
    ph_pin_info pin;
    *result = NULL;
    TRY(from_library(ph_graph_find_pin(graph, PH_INPUTS, assignment->pin, &pin)));
    if (pin.type < PH_TYPE_IMAGE)
        return set_from_file(arena, graph, assignment);

    struct source *source = *result = NEW(arena, struct source, assignment->pin, .name = name);
    if (same(name, "-"))
        return open_raw(options, source);
    if (has_ending(name, ".npy") || has_ending(name, ".json"))
        return open_array(arena, source, &pin);
    if (pin.type != PH_TYPE_IMAGE)
        return INVALID("\"%s\" is a %s, which %s cannot supply; use %s.json", assignment->pin,
                       ph_type_name(pin.type), name, pin.type == PH_TYPE_MATRIX ? ".npy or " : "");
    source->media = media(arena, name);
    arena_own(arena, source, close_reader);
    return source->media ? source_rewind(source) : error_status();
}

static ph_status next_raw(struct source *source)
{
    const ph_frame *frame = &source->frame;
    const size_t bytes = ph_format_bytes(frame->format, frame->width, frame->height);
    const size_t got = fread(source->frames, 1, bytes, stdin);
    if (got == bytes)
        return PH_OK;
    if ((got == 0 && source->index > 0) || is_interrupted())
        return MEDIA_END;
    return INVALID("standard input ended %zu bytes into frame %lld, which needs %zu; check --raw",
                   got, (long long)source->index, bytes);
}

static ph_status next_decoded(struct source *source)
{
    for (;;) {
        const ph_status status =
            source->media->read(source->reader, patience, &source->frame, &source->time);
        if (status == MEDIA_NOTICE)
            fprintf(stderr, "%s\n", source->media->error());
        else if (status != PH_BUSY || source->info.is_live || is_interrupted())
            return from_media(status);
    }
}

ph_status source_next(struct source *source)
{
    ph_frame *frame = &source->frame;
    if (source->is_raw)
        TRY(next_raw(source));
    else if (source->media)
        TRY(next_decoded(source));
    else if (source->index < source->info.frame_count)
        frame->planes[0] =
            source->frames +
            source->index * ph_format_bytes(frame->format, frame->width, frame->height);
    else
        return MEDIA_END;
    source->index++;
    return PH_OK;
}

ph_status source_rewind(struct source *source)
{
    if (source->is_raw)
        return MEDIA_END;
    source->index = 0;
    if (!source->media)
        return PH_OK;
    close_reader(source);
    return from_media(source->media->open_reader(source->name, &source->reader, &source->info));
}

#include "cli/sink.h"

#include "cli/data.h"

#include <stdlib.h>

/* Where a name has %d or %04d, or NULL. */
static const char *find_number(const char *name, int *digits, const char **after)
{
    for (const char *at = name; (at = strchr(at, '%')); at++) {
        const size_t length = strspn(at + 1, "0123456789");
        if (length <= 2 && at[1 + length] == 'd') {
            *digits = length ? (int)strtol(at + 1, NULL, 10) : 1;
            *after = at + length + 2;
            return at;
        }
    }
    return NULL;
}

bool is_in_sequence(const char *sequence, const char *name)
{
    const char *after = NULL;
    const char *number = find_number(sequence, &(int){0}, &after);
    if (!number || strncmp(sequence, name, number - sequence) != 0)
        return false;
    name += number - sequence;
    const char *other_after = NULL;
    if (find_number(name, &(int){0}, &other_after) == name)
        return same(other_after, after);
    return strspn(name, "0123456789") && same(name + strspn(name, "0123456789"), after);
}

static ph_status choose_kind(struct arena *arena, struct sink *sink)
{
    const char *name = sink->name;
    const ph_type type = sink->pin.type;
    if (same(name, "-"))
        sink->kind = type == PH_TYPE_IMAGE ? SINK_RAW : SINK_LINES;
    else if (has_ending(name, ".jsonl"))
        sink->kind = SINK_LINES;
    else if (has_ending(name, ".json"))
        sink->kind = SINK_JSON;
    else if (has_ending(name, ".csv"))
        sink->kind = SINK_CSV;
    else if (has_ending(name, ".npy") && (type == PH_TYPE_IMAGE || type == PH_TYPE_MATRIX))
        sink->kind = SINK_NPY;
    else if (type != PH_TYPE_IMAGE)
        return INVALID("\"%s\" is of type %s, which %s cannot hold; use .jsonl, .json or .csv",
                       sink->pin.name, ph_type_name(type), name);
    else if (!(sink->media = media(arena, name)))
        return error_status();
    else if (sink->media->is_image_name(name))
        sink->kind = SINK_IMAGE;
    else if (sink->media->is_video_name(name))
        sink->kind = SINK_VIDEO;
    else
        return INVALID("%s: its ending names no format; use one such as .png, .mp4 or .npy", name);
    sink->is_sequence = sink->kind <= SINK_JSON && find_number(name, &(int){0}, &(const char *){0});
    return PH_OK;
}

/* What has not been finished is thrown away. */
static void abandon(void *argument)
{
    struct sink *sink = argument;
    if (sink->writer)
        sink->media->close_writer(sink->writer);
    os_output_abandon(&sink->output);
}

ph_status sink_open(const struct options *options, const ph_pin_info *pin, const char *name,
                    struct media_rate rate, struct sink **result)
{
    struct arena *arena = options->arena;
    struct sink *sink = *result =
        arena_own(arena, NEW(arena, struct sink, name, .pin = *pin), abandon);
    /* The library's own copies do not outlast a reload. */
    const char **choices = NEW_ARRAY(arena, const char *, pin->option_count);
    for (int i = 0; i < pin->option_count; i++)
        choices[i] = arena_format(arena, "%s", pin->options[i]);
    sink->pin.options = choices;
    sink->pin.name = arena_format(arena, "%s", pin->name);

    if (is_osc_url(name)) {
        sink->kind = SINK_OSC;
        sink->scale = (struct osc_scale){1, 1, (double)rate.frames / rate.seconds};
        return osc_open(arena, name, &sink->pin, &sink->sender);
    }
    TRY(choose_kind(arena, sink));
    if (same(name, "-")) {
        sink->file = stdout;
        return PH_OK;
    }
    if (sink->kind == SINK_VIDEO)
        return from_media(sink->media->open_writer(name, rate, &sink->writer));
    if (sink->kind > SINK_VIDEO && !os_output_open(&sink->output, name))
        return file_error(PH_ERROR_WRITE, name);
    sink->file = sink->output.file;
    return PH_OK;
}

bool sink_is_single(const struct sink *sink)
{
    return sink->kind <= SINK_JSON && !sink->is_sequence;
}

static ph_status write_picture(struct sink *sink, const char *path, const ph_result *result,
                               double time)
{
    ph_frame frame;
    void *owned = NULL;
    ph_status status = result_as_picture(result, &frame, &owned);
    if (status == PH_OK)
        status = from_media(sink->writer ? sink->media->write(sink->writer, &frame, time)
                                         : sink->media->write_image(path, &frame));
    free(owned);
    return status;
}

static ph_status write_line(struct sink *sink, const ph_result *result, double time)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddNumberToObject(line, "frame", (double)result->frame);
    cJSON_AddNumberToObject(line, "time", time);
    cJSON_AddItemToObject(line, "value", result_to_json(result, &sink->pin));
    if (result->record && result->found > result->shape.height)
        cJSON_AddNumberToObject(line, "found", result->found);
    char *text = cJSON_PrintUnformatted(line);
    cJSON_Delete(line);
    if (!text)
        return error_out_of_memory();
    fprintf(sink->file, "%s\n", text);
    cJSON_free(text);
    return PH_OK;
}

static void write_raw(const struct sink *sink, const ph_result *result)
{
    const ph_shape *shape = &result->shape;
    if (!sink->has_written && os_is_terminal(stderr))
        fprintf(stderr, "writing raw frames of %dx%d:%s\n", shape->width, shape->height,
                ph_format_name(shape->format));
    for (int y = 0; y < shape->height; y++)
        fwrite((const char *)result->data + y * result->stride,
               ph_format_bytes(shape->format, shape->width, 1), 1, sink->file);
}

static ph_status write_stream(struct sink *sink, const ph_result *result, double time)
{
    if (sink->kind == SINK_CSV && !sink->has_written)
        csv_write_header(sink->file, result);
    if (sink->kind == SINK_CSV)
        csv_write(sink->file, result, &sink->pin, time);
    else if (sink->kind == SINK_RAW)
        write_raw(sink, result);
    else
        TRY(write_line(sink, result, time));
    sink->has_written = true;
    /* Whoever reads a pipe is waiting for this frame. */
    if (sink->file == stdout)
        fflush(stdout);
    return ferror(sink->file) ? file_error(PH_ERROR_WRITE, sink->name) : PH_OK;
}

ph_status sink_write(struct sink *sink, const ph_result *result, double time)
{
    char numbered[OS_PATH_BYTES];
    const char *path = sink->name;
    const char *after = NULL;
    int digits = 0;
    const char *number = sink->is_sequence ? find_number(path, &digits, &after) : NULL;
    if (number) {
        snprintf(numbered, sizeof(numbered), "%.*s%0*llu%s", (int)(number - path), path, digits,
                 (unsigned long long)result->frame, after);
        path = numbered;
    }
    if (result->shape.type != sink->pin.type)
        return INVALID("%s: \"%s\" is no longer of type %s", path, sink->pin.name,
                       ph_type_name(sink->pin.type));
    switch (sink->kind) {
    case SINK_IMAGE:
    case SINK_VIDEO: return write_picture(sink, path, result, time);
    case SINK_OSC: return osc_send(sink->sender, result, &sink->pin, &sink->scale);
    case SINK_NPY: return npy_write(path, result);
    case SINK_JSON: return write_json(result_to_json(result, &sink->pin), path);
    default: return write_stream(sink, result, time);
    }
}

ph_status sink_finish(struct sink *sink)
{
    struct media_writer *writer = sink->writer;
    sink->writer = NULL;
    if (writer)
        return from_media(sink->media->close_writer(writer));
    if (sink->output.file && sink->has_written && !os_output_finish(&sink->output))
        return file_error(PH_ERROR_WRITE, sink->name);
    return PH_OK;
}

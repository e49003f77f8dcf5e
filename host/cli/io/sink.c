#include "cli/io/sink.h"

#include "cli/io/data.h"
#include "cli/io/sequence.h"

#include <stdlib.h>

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
    return PH_OK;
}

static void close_unfinished(void *argument)
{
    struct sink *sink = argument;
    if (sink->writer)
        sink->media->close_writer(sink->writer, &sink->has_written);
}

static bool is_file_a_frame(const struct sink *sink)
{
    return sink->kind == SINK_IMAGE || sink->kind == SINK_NPY || sink->kind == SINK_JSON;
}

ph_status sink_open(const struct options *options, const ph_pin_info *pin, const char *name,
                    struct media_rate rate, struct sink **result)
{
    struct arena *arena = options->arena;
    struct sink *sink = *result = NEW(arena, struct sink, arena, name, .pin = *pin);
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
    if (is_file_a_frame(sink))
        return PH_OK;
    TRY(destination_open(arena, name, &sink->destination));
    if (sink->kind != SINK_VIDEO)
        return PH_OK;
    arena_own(arena, sink, close_unfinished);
    return from_media(
        sink->media->open_writer(name, sink->destination->output.temporary, rate, &sink->writer));
}

bool sink_is_single(const struct sink *sink)
{
    return is_file_a_frame(sink) && !is_sequence(sink->name);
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
    fprintf(sink->destination->file, "%s\n", text);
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
               ph_format_bytes(shape->format, shape->width, 1), 1, sink->destination->file);
}

static ph_status write_stream(struct sink *sink, const ph_result *result, double time)
{
    FILE *file = sink->destination->file;
    if (sink->kind == SINK_CSV && !sink->has_written)
        csv_write_header(file, result);
    if (sink->kind == SINK_CSV)
        csv_write(file, result, &sink->pin, time);
    else if (sink->kind == SINK_RAW)
        write_raw(sink, result);
    else
        TRY(write_line(sink, result, time));
    sink->has_written = true;
    return destination_flush(sink->destination);
}

static ph_status write_result(struct sink *sink, const ph_result *result, double time)
{
    char path[OS_PATH_BYTES];
    if (sink_is_single(sink))
        snprintf(path, sizeof(path), "%s", final_name(sink->arena, sink->name, sink->is_cut_short));
    else
        sequence_name(sink->name, result->frame, path);
    switch (sink->kind) {
    case SINK_IMAGE:
    case SINK_VIDEO: return write_picture(sink, path, result, time);
    case SINK_OSC: return osc_send(sink->sender, result, &sink->pin, &sink->scale);
    case SINK_NPY: return npy_write(path, result);
    case SINK_JSON: return write_json(result_to_json(result, &sink->pin), path);
    default: return write_stream(sink, result, time);
    }
}

ph_status sink_write(struct sink *sink, const ph_result *result, double time)
{
    /* The next edit may put this right, so the sink has not failed. */
    if (result->shape.type != sink->pin.type)
        return INVALID("%s: \"%s\" is no longer of type %s", sink->name, sink->pin.name,
                       ph_type_name(sink->pin.type));
    const ph_status status = write_result(sink, result, time);
    sink->has_failed |= status != PH_OK;
    return status;
}

ph_status sink_finish(struct sink *sink)
{
    if (sink->writer)
        sink->has_failed |=
            from_media(sink->media->close_writer(sink->writer, &sink->has_written)) != PH_OK;
    sink->writer = NULL;
    if (sink->has_written)
        destination_finish(sink->destination, sink->is_cut_short || sink->has_failed);
    return error_status();
}

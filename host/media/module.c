/* The module's entry point, and what both reading and writing use. */
#include "media/internal.h"

#include "base/file.h"
#include "media/stills/stills.h"
#include "media/stills/writer.h"

#include <libavdevice/avdevice.h>

struct address address_of(const char *path)
{
    struct address address;
    snprintf(address.text, sizeof(address.text), "file:%s", path);
    return address;
}

AVFrame *new_frame(enum AVPixelFormat format, int width, int height)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return NULL;
    frame->format = format;
    frame->width = width;
    frame->height = height;
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}

/* What the command holds as a media_reader. It has one of the two. */
struct either_reader {
    struct stills_reader *stills;
    struct media_reader *video;
};

static ph_status open_either(const struct media_source *source, struct media_reader **result,
                             struct media_info *info)
{
    struct either_reader *reader = calloc(1, sizeof(*reader));
    if (!reader)
        return error_out_of_memory();
    ph_status status = stills_open(source, &reader->stills, info);
    if (status == PH_OK && !reader->stills)
        status = reader_open(source, &reader->video, info);
    if (status == PH_OK)
        *result = (struct media_reader *)reader;
    else
        free(reader);
    return status;
}

static ph_status read_either(struct media_reader *opened, double patience, ph_frame *frame,
                             double *time)
{
    const struct either_reader *reader = (struct either_reader *)opened;
    return reader->stills ? stills_read(reader->stills, patience, frame, time)
                          : reader_read(reader->video, patience, frame, time);
}

static void close_either(struct media_reader *opened)
{
    struct either_reader *reader = (struct either_reader *)opened;
    if (reader->stills)
        stills_close(reader->stills);
    else
        reader_close(reader->video);
    free(reader);
}

static bool is_still_name(const char *path)
{
    return stills_can_write(path) && !has_ending(path, ".gif");
}

static ph_status write_still(const char *path, const ph_frame *frame)
{
    const ph_status status = stills_write(path, frame, 0);
    return status == MEDIA_NOTICE ? PH_OK : status;
}

const struct media_module *pinhole_media(void)
{
    static const struct media_module module = {
        error_text,    open_either, read_either, close_either, is_still_name,
        is_video_name, write_still, writer_open, writer_write, writer_close,
    };
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(watch_log);
    avdevice_register_all();
    return &module;
}

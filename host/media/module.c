/* The module's entry point, and what both reading and writing use. */
#include "media/internal.h"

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

const struct media_module *pinhole_media(void)
{
    static const struct media_module module = {
        error_text,    reader_open, reader_read, reader_close, is_image_name,
        is_video_name, write_image, writer_open, writer_write, writer_close,
    };
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(watch_log);
    avdevice_register_all();
    return &module;
}

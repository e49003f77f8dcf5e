/* The module's entry point. */
#include "media/internal.h"

#include <libavdevice/avdevice.h>

struct address address_of(const char *path)
{
    struct address address;
    snprintf(address.text, sizeof(address.text), "file:%s", path);
    return address;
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

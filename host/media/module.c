#include "media/internal.h"

#include <libavdevice/avdevice.h>

ph_status ffmpeg_status(int result, ph_status status, const char *name)
{
    if (result >= 0)
        return PH_OK;
    if (result == AVERROR(ENOMEM))
        return error_out_of_memory();
    if (result == AVERROR_INVALIDDATA && status == PH_ERROR_INVALID)
        return INVALID("%s: not an image or a video, or a damaged one", name);
    return error_add(status, "%s: %s", name, av_err2str(result));
}

const struct media_module *pinhole_media(void)
{
    static const struct media_module module = {
        error_text,    reader_open, reader_read, reader_close, is_image_name,
        is_video_name, write_image, writer_open, writer_write, writer_close,
    };
    av_log_set_level(AV_LOG_QUIET);
    avdevice_register_all();
    return &module;
}

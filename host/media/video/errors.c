#include "media/video/errors.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

/* The last that this thread refused. */
static _Thread_local struct {
    unsigned width, height;
} too_large;

int check_size(unsigned width, unsigned height)
{
    if (width <= PH_MAX_IMAGE_SIDE && height <= PH_MAX_IMAGE_SIDE && width * height <= MAX_PIXELS)
        return 0;
    too_large.width = width;
    too_large.height = height;
    return AVERROR(EINVAL);
}

/* Nothing is printed, but only the log tells a picture that is too large from a damaged one, and a
 * Matroska or MP4 file that is cut short from a whole one. */
void watch_log(void *context, int level, const char *format, va_list arguments)
{
    const AVFormatContext *container = context;
    (void)level;
    if (av_strstart(format, "Picture size %ux%u", NULL)) {
        const unsigned width = va_arg(arguments, unsigned);
        check_size(width, va_arg(arguments, unsigned));
    } else if (strstr(format, "File ended prematurely") || strstr(format, ": partial file")) {
        if (container && container->av_class == avformat_get_class() && container->opaque)
            *(bool *)container->opaque = true;
    }
}

ph_status ffmpeg_status(int result, ph_status status, const char *name)
{
    if (result >= 0)
        return PH_OK;
    if (result == AVERROR(ENOMEM))
        return error_add(PH_ERROR_MEMORY, "%s: out of memory", name);
    /* FFmpeg is only ever told to stop waiting. */
    return error_add(status, "%s: %s", name,
                     av_err2str(result == AVERROR_EXIT ? AVERROR(ETIMEDOUT) : result));
}

ph_status read_status(int result, const char *name)
{
    if (result >= 0)
        return PH_OK;
    const unsigned width = too_large.width;
    too_large.width = 0;
    if (width)
        return INVALID("%s: %ux%u is past the limit of %d pixels a side and %d million in all",
                       name, width, too_large.height, PH_MAX_IMAGE_SIDE, MAX_PIXELS / 1000000);
    if (result == AVERROR(EFBIG))
        return INVALID("%s: past the limit of %d MiB an image file", name, MAX_IMAGE_BYTES >> 20);
    /* Some decoders answer only -1. */
    if (result == AVERROR_INVALIDDATA || result == AVERROR_PATCHWELCOME || result == AVERROR_EOF ||
        result == AVERROR(EINVAL) || result == -1)
        return INVALID("%s: it is damaged, or of a kind that FFmpeg cannot decode", name);
    return ffmpeg_status(result, PH_ERROR_INVALID, name);
}

#include "media/video/images.h"

#include "base/error.h"
#include "media/stills/stills.h"

#include <libavutil/intreadwrite.h>
#include <stdlib.h>

bool jpeg_has_tags(const AVPacket *packet)
{
    enum { APP0 = 0xFFE0, EXIF = 0xFFE1, PROFILE = 0xFFE2, APP15 = 0xFFEF };
    for (int at = 2; at + 4 <= packet->size; at += 2 + AV_RB16(packet->data + at + 2)) {
        const int marker = AV_RB16(packet->data + at);
        if (marker == EXIF || marker == PROFILE)
            return true;
        if (marker < APP0 || marker > APP15)
            break;
    }
    return false;
}

static void free_still(void *still, uint8_t *data)
{
    (void)data;
    still_free(still);
    free(still);
}

ph_status image_decode(const char *name, const AVPacket *packet, AVFrame *frame)
{
    struct still *still = calloc(1, sizeof(*still));
    frame->buf[0] = still ? av_buffer_create(NULL, 0, free_still, still, 0) : NULL;
    if (!frame->buf[0]) {
        free(still);
        return error_out_of_memory();
    }
    return stills_decode(name, packet->data, packet->size, still);
}

const ph_frame *image_pixels(const AVFrame *frame)
{
    if (frame->format != AV_PIX_FMT_NONE)
        return NULL;
    return &((const struct still *)av_buffer_get_opaque(frame->buf[0]))->frame;
}

#include "media/video/images.h"

#include "base/error.h"
#include "media/stills/chunks.h"
#include "media/stills/codec_read.h"
#include "media/stills/stills.h"

#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <string.h>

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

/* NULL if there is no memory. */
static struct still *attach_still(AVFrame *frame)
{
    struct still *still = calloc(1, sizeof(*still));
    frame->buf[0] = still ? av_buffer_create(NULL, 0, free_still, still, 0) : NULL;
    if (frame->buf[0])
        return still;
    free(still);
    return NULL;
}

ph_status image_decode(const char *name, const AVPacket *packet, AVFrame *frame)
{
    struct still *still = attach_still(frame);
    return still ? stills_decode(name, packet->data, packet->size, still) : error_out_of_memory();
}

/* FFmpeg gives the profile with the first frame, and as extra data the chunks that come before. */
ph_status animation_read_tags(struct animation_tags *animation, const AVCodecParameters *stream,
                              const AVFrame *first)
{
    enum { SIGNATURE_BYTES = 8 };
    animation->is_read = true;
    const AVFrameSideData *profile = av_frame_get_side_data(first, AV_FRAME_DATA_ICC_PROFILE);
    if (profile && !(animation->profile = av_buffer_ref(profile->buf)))
        return error_out_of_memory();
    if (profile)
        animation->tags = (struct tags){.profile = profile->data, .profile_size = profile->size};
    if (!stream->extradata)
        return PH_OK;
    const size_t size = SIGNATURE_BYTES + stream->extradata_size;
    uint8_t *start = calloc(size, 1);
    if (!start)
        return error_out_of_memory();
    memcpy(start + SIGNATURE_BYTES, stream->extradata, stream->extradata_size);
    png_add_tags(start, size, &animation->tags);
    free(start);
    return PH_OK;
}

ph_status animation_apply_tags(const struct animation_tags *animation, const char *name,
                               AVFrame *frame)
{
    const struct tags *tags = &animation->tags;
    if (tags->orientation <= 1 && !tags->profile && !tags->primaries)
        return PH_OK;
    AVFrame *decoded = av_frame_alloc();
    if (!decoded)
        return error_out_of_memory();
    av_frame_move_ref(decoded, frame);
    struct still *still = av_frame_copy_props(frame, decoded) < 0 ? NULL : attach_still(frame);
    struct picture picture = {0};
    ph_status status = still ? codec_take_pixels(decoded, name, &picture) : error_out_of_memory();
    if (status == PH_OK)
        status = still_from_picture(&picture, tags, still);
    picture_free(&picture);
    av_frame_free(&decoded);
    return status;
}

void animation_forget_tags(struct animation_tags *animation)
{
    av_buffer_unref(&animation->profile);
    *animation = (struct animation_tags){0};
}

const ph_frame *image_pixels(const AVFrame *frame)
{
    if (frame->format != AV_PIX_FMT_NONE)
        return NULL;
    return &((const struct still *)av_buffer_get_opaque(frame->buf[0]))->frame;
}

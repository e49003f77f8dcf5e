/* Whole images that come down a pipe or from a URL. The stills' code decodes them, for their
 * orientation, profile and alpha, and they then travel as frames that hold nothing else. So do the
 * frames of an animated PNG that has such tags. */
#ifndef MEDIA_VIDEO_IMAGES_H
#define MEDIA_VIDEO_IMAGES_H

#include "media/media.h"
#include "media/stills/tags.h"

#include <libavcodec/codec_par.h>
#include <libavcodec/packet.h>
#include <libavutil/frame.h>

/* Whether a JPEG has EXIF or a profile, which those of Motion JPEG seldom have. */
bool jpeg_has_tags(const AVPacket *packet);
ph_status image_decode(const char *name, const AVPacket *packet, AVFrame *frame);

/* What an animated PNG says of all its frames. Start from {0}. */
struct animation_tags {
    struct tags tags;
    AVBufferRef *profile; /* holds that of `tags` */
    bool is_read;
};

ph_status animation_read_tags(struct animation_tags *animation, const AVCodecParameters *stream,
                              const AVFrame *first);
/* Makes an image of a decoded frame, unless the tags ask for nothing. */
ph_status animation_apply_tags(const struct animation_tags *animation, const char *name,
                               AVFrame *frame);
void animation_forget_tags(struct animation_tags *animation);

/* NULL for any other frame. */
const ph_frame *image_pixels(const AVFrame *frame);

#endif

/* Whole images that come down a pipe or from a URL. The stills' code decodes them, for their
 * orientation, profile and alpha, and they then travel as frames that hold nothing else. */
#ifndef MEDIA_VIDEO_IMAGES_H
#define MEDIA_VIDEO_IMAGES_H

#include "media/media.h"

#include <libavcodec/packet.h>
#include <libavutil/frame.h>

/* Whether a JPEG has EXIF or a profile, which those of Motion JPEG seldom have. */
bool jpeg_has_tags(const AVPacket *packet);
ph_status image_decode(const char *name, const AVPacket *packet, AVFrame *frame);
/* NULL for any other frame. */
const ph_frame *image_pixels(const AVFrame *frame);

#endif

/* Decoding with FFmpeg's codecs, for the formats that libvips reads unsafely or not at all. */
#ifndef MEDIA_STILLS_CODEC_READ_H
#define MEDIA_STILLS_CODEC_READ_H

#include "media/stills/file.h"
#include "media/stills/picture.h"
#include "media/stills/tags.h"

#include <libavutil/frame.h>

/* The picture and the tags point into `frame`, which starts empty. */
ph_status codec_read(const struct image_file *file, enum AVCodecID format, AVFrame *frame,
                     struct picture *picture, struct tags *tags);
/* The picture may point into `frame`. */
ph_status codec_take_pixels(const AVFrame *frame, const char *name, struct picture *picture);

#endif

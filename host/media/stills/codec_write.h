/* Encoding with FFmpeg's codecs, for the formats that libvips writes badly or not at all. */
#ifndef MEDIA_STILLS_CODEC_WRITE_H
#define MEDIA_STILLS_CODEC_WRITE_H

#include "media/stills/formats.h"
#include "media/stills/picture.h"

#include <libavcodec/packet.h>

/* The picture is in a layout that the format holds. `packet` gets the file's bytes. */
ph_status codec_encode(const struct picture *picture, const struct still_format *format,
                       int quality, const char *name, AVPacket *packet);

#endif

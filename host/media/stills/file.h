/* An image file's bytes, and the format that they are in. */
#ifndef MEDIA_STILLS_FILE_H
#define MEDIA_STILLS_FILE_H

#include <libavcodec/codec_id.h>
#include <pinhole/pinhole.h>

#include <stdbool.h>
#include <stddef.h>

struct image_file {
    const char *name;
    const uint8_t *bytes; /* followed by the padding that FFmpeg's decoders need */
    size_t size;
    void *owned; /* NULL if the bytes are borrowed */
};

/* libvips has no number for a format, so FFmpeg's serve. This one stands for AVIF and HEIC. */
#define FORMAT_HEIF AV_CODEC_ID_AV1

/* Reads a file or downloads a URL, up to `most` bytes of it. Free it after a failure too. */
ph_status image_file_read_start(struct image_file *file, const char *name, size_t most);
/* The same for all of it, which must be within the limit. */
ph_status image_file_read(struct image_file *file, const char *name);
void image_file_free(struct image_file *file);

/* From its first bytes; the ending counts only where they tell nothing, as in TGA.
 * AV_CODEC_ID_NONE if it is no image. */
enum AVCodecID image_file_format(const struct image_file *file);
/* Whether it is a video in an image's format: an APNG, or images end to end as in Motion JPEG. */
bool image_file_is_video(const struct image_file *file, enum AVCodecID format);
bool image_file_is_animated_png(const struct image_file *file);

#endif

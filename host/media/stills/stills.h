/* Still pictures, pages, animations and sequences of images. This header reads them, and
 * writer.h writes them.
 *
 * libvips does PNG, JPEG, TIFF, WebP, GIF, AVIF and HEIC. The other still formats go through
 * FFmpeg's codecs, but in this folder. These are left to the video code:
 *
 * - APNG, animated AVIF and JPEG XL, ICO, FITS, and images end to end, as in Motion JPEG.
 * - Pipes, and URLs with no image's ending, since looking at them here would use them up. It hands
 *   the images that it finds there to stills_decode().
 * - Writing an animated GIF. */
#ifndef MEDIA_STILLS_STILLS_H
#define MEDIA_STILLS_STILLS_H

#include "media/media.h"
#include "media/stills/still.h"

struct stills_reader;

/* As the functions of media_module. Opening gives PH_OK and no reader for a source that is left to
 * the video code. Only an animation has a rate and times of its own. */
ph_status stills_open(const struct media_source *source, struct stills_reader **reader,
                      struct media_info *info);
ph_status stills_read(struct stills_reader *reader, double patience, ph_frame *frame,
                      struct media_span *span);
void stills_close(struct stills_reader *reader);

/* Decodes one whole image, whose bytes are padded as an AVPacket's are. Thread: any. */
ph_status stills_decode(const char *name, const uint8_t *bytes, size_t size, struct still *still);

#endif

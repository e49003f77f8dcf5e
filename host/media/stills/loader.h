/* Decoding with libvips: PNG, JPEG, TIFF, WebP, GIF, AVIF and HEIC. */
#ifndef MEDIA_STILLS_LOADER_H
#define MEDIA_STILLS_LOADER_H

#include "media/stills/file.h"
#include "media/stills/library.h"
#include "media/stills/tags.h"

enum { ALL_PAGES = -1, MAIN_PAGE = -2 };

bool loader_takes(enum AVCodecID format);
/* Reads only the header. All pages come as one tall image, which must be read from the top down;
 * that fails if they differ in size or kind. NULL if it fails. The file must outlast it. */
VipsImage *loader_open(const struct image_file *file, enum AVCodecID format, int page);
/* Decodes the image's page of this index. The tags point into the image. */
ph_status loader_read(VipsImage *image, int index, const char *name, struct picture *picture,
                      struct tags *tags);
/* Reports why libvips has failed to read this file. */
ph_status loader_failure(const char *name);

#endif

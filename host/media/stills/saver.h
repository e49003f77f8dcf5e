/* Encoding with libvips. */
#ifndef MEDIA_STILLS_SAVER_H
#define MEDIA_STILLS_SAVER_H

#include "media/stills/formats.h"
#include "media/stills/picture.h"

/* The picture is in a layout that the format holds. Free `*bytes` with g_free(). */
ph_status saver_encode(const struct picture *picture, enum saver saver, int quality,
                       const char *name, void **bytes, size_t *size);

#endif

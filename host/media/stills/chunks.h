/* The few facts in image files that their decoders do not pass on. */
#ifndef MEDIA_STILLS_CHUNKS_H
#define MEDIA_STILLS_CHUNKS_H

#include "media/stills/tags.h"

#include <stdint.h>

/* The data of the first chunk of this name with at least `least` bytes, or NULL. `length` may be
 * NULL. */
const uint8_t *png_chunk(const uint8_t *bytes, size_t size, const char *name, size_t least,
                         size_t *length);
/* Whether its rows hold whole bytes, and no chunk says that a level is clear or has a profile. */
bool png_is_plain(const uint8_t *bytes, size_t size);
/* Adds its colour's code points, and an orientation that comes after the pixels. */
void png_add_tags(const uint8_t *bytes, size_t size, struct tags *tags);
/* Adds its colour's code points, and whether it is grey or premultiplied. */
void heif_add_tags(const uint8_t *bytes, size_t size, struct tags *tags);

/* Whether it goes on to its end. */
bool gif_is_whole(const uint8_t *bytes, size_t size);
bool qoi_is_whole(const uint8_t *bytes, size_t size);
bool sun_raster_is_whole(const uint8_t *bytes, size_t size);
bool jpeg_is_whole(const uint8_t *bytes, size_t size);
/* Whether another image follows that is no part of a photograph, as a preview or a map of gain or
 * depth is. */
bool jpeg_is_stream(const uint8_t *bytes, size_t size);

#endif

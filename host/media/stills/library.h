/* What reading and writing with libvips have in common. */
#ifndef MEDIA_STILLS_LIBRARY_H
#define MEDIA_STILLS_LIBRARY_H

#include "media/stills/picture.h"

#include <vips/vips.h>

/* Call it before anything else of libvips, any number of times and from any thread. */
ph_status library_start(void);
/* Adds "NAME: PROBLEM (libvips's reason)" to the error, and returns `status`. */
ph_status library_failure(ph_status status, const char *name, const char *problem);

VipsBandFormat library_format_of(enum sample sample);
/* Borrows the pixels, which must have no gaps between rows. NULL if it fails. */
VipsImage *library_wrap(const struct picture *picture);
/* Fills an allocated picture with the image's rows from `top` on. It starts no threads. */
bool library_read_rows(VipsImage *image, int top, const struct picture *picture);

#endif

/* FFmpeg's failures as messages, and the limit on a picture's size. */
#ifndef MEDIA_VIDEO_ERRORS_H
#define MEDIA_VIDEO_ERRORS_H

#include "base/error.h"

#include <stdarg.h>

enum { MAX_PIXELS = 250000000, MAX_IMAGE_BYTES = 2000 << 20 };

/* PH_OK for a result that is not negative; else `status`, with FFmpeg's reason after `name`. */
ph_status ffmpeg_status(int result, ph_status status, const char *name);
/* The same for opening or decoding a source. */
ph_status read_status(int result, const char *name);
/* 0, or a result that read_status() explains. */
int check_size(unsigned width, unsigned height);
/* FFmpeg's log callback. A container's `opaque` may be a bool, to be set if it is cut short. */
void watch_log(void *context, int level, const char *format, va_list arguments);

#endif

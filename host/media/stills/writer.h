/* Writing one picture, in the format that its name's ending says. */
#ifndef MEDIA_STILLS_WRITER_H
#define MEDIA_STILLS_WRITER_H

#include "media/media.h"

/* True for .gif too, which can also be a video. */
bool stills_can_write(const char *path);

/* Writes the file whole or not at all. The frame is r8, r16, r32f, r32i, rg32f, rgba8, rgba16 or
 * rgba32f: the sink gets it from result_as_still(), so that labels and flow arrive as they are.
 * `quality` is 1 to 100, or 0 for the default.
 *
 * Gives MEDIA_NOTICE, and a warning in the error's text, if the file is written but had to clip
 * much of the picture. The sink prints the first of those, and goes on. */
ph_status stills_write(const char *path, const ph_frame *frame, int quality);

#endif

/* The way to FFmpeg and libvips, which are loaded only if they are needed. */
#ifndef CLI_MEDIA_H
#define CLI_MEDIA_H

#include "base/arena.h"
#include "media/media.h"

/* Loads the module on first use. NULL and an error that mentions `wanted` if it cannot. */
const struct media_module *media(struct arena *arena, const char *wanted);
/* Passes a status on, with the module's message if it is a failure. */
ph_status from_media(ph_status status);

#endif

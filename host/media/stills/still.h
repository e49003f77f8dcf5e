/* A decoded picture, as a port takes it. */
#ifndef MEDIA_STILLS_STILL_H
#define MEDIA_STILLS_STILL_H

#include "media/stills/picture.h"
#include "media/stills/tags.h"

/* Upright, in sRGB and with straight alpha. Start from {0}. */
struct still {
    ph_frame frame;
    void *owned;
};

/* Does what the tags ask, and moves the picture's pixels into `still`. Free the picture after. */
ph_status still_from_picture(struct picture *picture, const struct tags *tags, struct still *still);
void still_free(struct still *still);

#endif

/* What a file says about its pixels. */
#ifndef MEDIA_STILLS_TAGS_H
#define MEDIA_STILLS_TAGS_H

#include <stdbool.h>
#include <stddef.h>

/* All zero means upright sRGB with straight alpha. */
struct tags {
    int orientation; /* as EXIF counts, from 1 to 8 */
    bool is_premultiplied;
    bool is_cmyk;
    bool may_be_grey;    /* though it has been decoded as RGB */
    bool is_vectors;     /* two channels, of which neither is alpha */
    const void *profile; /* ICC; it belongs to whatever decoded the picture */
    size_t profile_size;
    int primaries,
        transfer; /* the code points of ITU-T H.273, which count if there is no profile */
};

#endif

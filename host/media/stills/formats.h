/* The still formats that can be written, and what each can hold. */
#ifndef MEDIA_STILLS_FORMATS_H
#define MEDIA_STILLS_FORMATS_H

#include <stdbool.h>

enum holds {
    HOLDS_GREY = 1,
    HOLDS_COLOR = 2,
    HOLDS_ALPHA = 4,
    HOLDS_8_BITS = 8,
    HOLDS_16_BITS = 16, /* or at least more than 8 */
    HOLDS_FLOATS = 32,
    HOLDS_INTEGERS = 64, /* of 32 bits, with a sign */
    HOLDS_ROUGHLY = 128, /* levels do not come back as they were */
    HOLDS_16_BIT_GREY = 256,
};

enum saver { BY_CODEC, BY_PNG, BY_JPEG, BY_TIFF, BY_WEBP, BY_GIF, BY_AVIF, BY_HEIC };

struct still_format {
    const char *endings;
    int holds;
    int longest_side; /* 0 if it takes any image's */
    enum saver saver;
    const char *encoder, *options; /* FFmpeg's, if it is written BY_CODEC */
};

/* By the name's ending, in any letter case. NULL if that names none. */
const struct still_format *still_format_of(const char *name);

#endif

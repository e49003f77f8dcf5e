/* A file's path, such that a colon in it means nothing to FFmpeg. */
#ifndef MEDIA_VIDEO_ADDRESS_H
#define MEDIA_VIDEO_ADDRESS_H

#include "base/os.h"

struct address {
    char text[sizeof("file:") + OS_PATH_BYTES];
};

static inline struct address address_of(const char *path)
{
    struct address address;
    snprintf(address.text, sizeof(address.text), "file:%s", path);
    return address;
}

#endif

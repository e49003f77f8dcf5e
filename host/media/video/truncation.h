/* Signs that a file is cut short, in formats where FFmpeg takes any end for the proper one. */
#ifndef MEDIA_VIDEO_TRUNCATION_H
#define MEDIA_VIDEO_TRUNCATION_H

#include <libavformat/avformat.h>
#include <stdbool.h>

/* Bytes of a file. */
struct extent {
    int64_t start, size;
};

/* Call it once all has been read. */
bool is_truncated(AVFormatContext *container, AVStream *stream, const struct extent *last_picture);

#endif

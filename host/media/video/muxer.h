/* Packets into a file. A video is unplayable without the index at its end, so room for that is
 * reserved on the disk before each packet is written. */
#ifndef MEDIA_VIDEO_MUXER_H
#define MEDIA_VIDEO_MUXER_H

#include "base/os.h"

#include <libavformat/avformat.h>

/* Start from {0}. */
struct muxer {
    char path[OS_PATH_BYTES];
    AVFormatContext *container;              /* whose first stream is the video */
    int64_t pictures, packets, packet_bytes; /* given to it */
    int64_t reserved_bytes;
};

/* `name` is what the file will be called. Close it after a failure too. */
int muxer_open(struct muxer *muxer, const char *format, const char *name, const char *path);
/* Takes the packet's data. Its times are in `time_base`. */
int muxer_write(struct muxer *muxer, const AVStream *stream, AVPacket *packet,
                AVRational time_base);
/* Writes the index, and gives back the room that is left over. */
int muxer_finish(struct muxer *muxer);
void muxer_close(struct muxer *muxer);

#endif

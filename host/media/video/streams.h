/* Which of a container's streams are read. */
#ifndef MEDIA_VIDEO_STREAMS_H
#define MEDIA_VIDEO_STREAMS_H

#include <libavformat/avformat.h>

/* NULL if it has none that can be decoded. */
AVStream *picture_stream(AVFormatContext *container);
/* An animated AVIF has its alpha as a second video. NULL for any other file. */
AVStream *alpha_stream(const AVFormatContext *container);
/* Leaves the picture, and the sound of its programme where a broadcast has several. */
void discard_other_streams(AVFormatContext *container, const AVStream *picture);

#endif

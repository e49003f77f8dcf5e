/* Opens a file, pipe, camera or stream, and reads its pictures as packets. */
#ifndef MEDIA_VIDEO_INPUT_H
#define MEDIA_VIDEO_INPUT_H

#include "media/media.h"
#include "media/video/truncation.h"

#include <stdatomic.h>

struct input {
    struct media_source source;
    const atomic_bool *is_stopping;
    /* Gets each packet of sound that is met on the way to a picture. It may be NULL. */
    int (*on_sound)(void *listener, const AVStream *stream, const AVPacket *packet);
    void *listener;
    bool wants_alpha; /* reads alpha_stream() in the place of the picture */

    struct media_info info;
    bool is_images;  /* each packet is a whole image file */
    bool can_drop;   /* a camera or a URL */
    double deadline; /* for the call under way, if so */
    struct extent last_picture;
    bool is_cut_short; /* which may be known some packets before the end */
    AVFormatContext *container;
    AVStream *stream;
    FILE *pipe;
    AVIOContext *pipe_io;
};

/* Set the first five fields before. Close it after a failure too. */
ph_status input_open(struct input *input, const AVCodec **codec);
/* PH_OK, MEDIA_END or a failure. */
ph_status input_next(struct input *input, AVPacket *packet);
void input_close(struct input *input);

#endif

/* Makes one whole picture of each interlaced frame, since nodes know nothing of fields. */
#ifndef MEDIA_VIDEO_DEINTERLACE_H
#define MEDIA_VIDEO_DEINTERLACE_H

#include "media/video/filters.h"

#include <stdbool.h>

/* Start from {0}. Until a frame is interlaced, frames pass untouched; after that, one late. */
struct deinterlacer {
    struct filters filters;
    AVFrame *waiting;
    bool is_draining;
};

/* As a codec's functions are: send when receiving has given EAGAIN, and send NULL at the end. */
int deinterlacer_send(struct deinterlacer *deinterlacer, AVFrame *frame);
int deinterlacer_receive(struct deinterlacer *deinterlacer, AVFrame *frame);
void deinterlacer_close(struct deinterlacer *deinterlacer);

#endif

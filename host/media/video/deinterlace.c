#include "media/video/deinterlace.h"

#include "base/text.h"
#include "media/video/versions.h"

#include <libavutil/avstring.h>

enum { SMALLEST_SIDE = 8 }; /* that the filter takes */

int deinterlacer_send(struct deinterlacer *deinterlacer, AVFrame *frame)
{
    if (!frame) {
        deinterlacer->is_draining = true;
        return deinterlacer->filters.graph ? av_buffersrc_add_frame(deinterlacer->filters.in, NULL)
                                           : 0;
    }
    if (!deinterlacer->waiting && !(deinterlacer->waiting = av_frame_alloc()))
        return AVERROR(ENOMEM);
    av_frame_move_ref(deinterlacer->waiting, frame);
    return 0;
}

/* A frame of another size or format waits until the filter has given up its last one. */
static int filter_waiting(struct deinterlacer *deinterlacer)
{
    struct filters *filters = &deinterlacer->filters;
    char recipe[RECIPE_BYTES];
    describe_picture_source(recipe, sizeof(recipe), deinterlacer->waiting);
    av_strlcat(recipe, ",bwdif=mode=send_frame:deint=interlaced,buffersink", sizeof(recipe));
    const int result = filters->graph ? 0 : filters_open(filters, recipe);
    if (result < 0)
        return result;
    return av_buffersrc_add_frame(filters->in,
                                  same(recipe, filters->recipe) ? deinterlacer->waiting : NULL);
}

int deinterlacer_receive(struct deinterlacer *deinterlacer, AVFrame *frame)
{
    struct filters *filters = &deinterlacer->filters;
    AVFrame *waiting = deinterlacer->waiting;
    for (;;) {
        int result =
            filters->graph ? av_buffersink_get_frame(filters->out, frame) : AVERROR(EAGAIN);
        if (result == AVERROR_EOF)
            filters_close(filters);
        else if (result != AVERROR(EAGAIN))
            return result;
        if (!waiting || !waiting->buf[0])
            return deinterlacer->is_draining ? AVERROR_EOF : AVERROR(EAGAIN);
        if (!filters->graph && (!frame_is_interlaced(waiting) ||
                                FFMIN(waiting->width, waiting->height) < SMALLEST_SIDE)) {
            av_frame_move_ref(frame, waiting);
            return 0;
        }
        if ((result = filter_waiting(deinterlacer)) < 0)
            return result;
    }
}

void deinterlacer_close(struct deinterlacer *deinterlacer)
{
    filters_close(&deinterlacer->filters);
    av_frame_free(&deinterlacer->waiting);
    deinterlacer->is_draining = false;
}

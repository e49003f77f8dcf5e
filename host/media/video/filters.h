/* A chain of FFmpeg's filters, with one way in and one way out. */
#ifndef MEDIA_VIDEO_FILTERS_H
#define MEDIA_VIDEO_FILTERS_H

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

enum { RECIPE_BYTES = 512 };

struct filters {
    AVFilterGraph *graph; /* NULL unless it is open */
    AVFilterContext *in, *out;
    char recipe[RECIPE_BYTES];
};

/* Replaces the chain. The recipe runs from a buffer to a sink, and has no user's text in it. */
int filters_open(struct filters *filters, const char *recipe);
void filters_close(struct filters *filters);

#endif

/* The pictures in one image file: a still, pages, or the frames of an animation. */
#ifndef MEDIA_STILLS_PAGES_H
#define MEDIA_STILLS_PAGES_H

#include "media/stills/file.h"
#include "media/stills/still.h"

#include <vips/vips.h>

struct pages {
    const struct image_file *file;
    enum AVCodecID format;
    int count;
    int *delays;     /* an animation's, in milliseconds; else NULL */
    VipsImage *tall; /* all pages, if they are alike */
    struct tiff_page *tiff;
};

/* The file must outlast it. Close it after a failure too. */
ph_status pages_open(struct pages *pages, const struct image_file *file);
/* Each page once, in order. */
ph_status pages_read(struct pages *pages, int index, struct still *still);
/* For how many milliseconds an animation shows this page. */
int pages_delay(const struct pages *pages, int index);
void pages_close(struct pages *pages);

/* Decodes a file that stands for one frame, and refuses one that has several. */
ph_status pages_read_only_one(const struct image_file *file, struct still *still);

#endif

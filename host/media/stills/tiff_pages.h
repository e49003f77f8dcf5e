/* The pages of a TIFF. libvips counts thumbnails and the levels of a pyramid among them, and tells
 * nothing of what their channels mean. */
#ifndef MEDIA_STILLS_TIFF_PAGES_H
#define MEDIA_STILLS_TIFF_PAGES_H

#include "media/stills/file.h"

struct tiff_page {
    int directory; /* what libvips calls its page */
    int orientation;
    bool has_alpha;
    bool needs_codec; /* libvips cannot decode it, and FFmpeg may */
};

/* Refuses a file that is cut short. Free `*pages` with free(), after a failure too. */
ph_status tiff_list_pages(const struct image_file *file, struct tiff_page **pages, int *count);

#endif

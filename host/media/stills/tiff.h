/* What libvips leaves undone in a TIFF, through libtiff. It counts thumbnails and the levels of a
 * pyramid as pages. Of floats it reads only 32 bits, and takes their alpha to go up to 255.
 * It refuses tiles of separate planes, and YCbCr that is not JPEG. */
#ifndef MEDIA_STILLS_TIFF_H
#define MEDIA_STILLS_TIFF_H

#include "media/stills/file.h"
#include "media/stills/still.h"

struct tiff_page {
    int directory; /* what libvips calls its page */
    uint64_t offset;
    int orientation;
    bool is_read_here; /* by tiff_read_page(), since libvips would refuse or misread it */
    bool needs_codec;  /* libvips cannot decode it, and FFmpeg may */
};

/* Refuses a file that is cut short. Free `*pages` with free(), after a failure too. */
ph_status tiff_list_pages(const struct image_file *file, struct tiff_page **pages, int *count);
ph_status tiff_read_page(const struct image_file *file, const struct tiff_page *page,
                         struct still *still);

#endif

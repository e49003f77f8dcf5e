/* From a file's own colours to sRGB, through Little CMS. libvips would change a picture that is
 * sRGB already by a level here and there, and knows no code points. */
#ifndef MEDIA_STILLS_COLOR_H
#define MEDIA_STILLS_COLOR_H

#include "media/stills/picture.h"
#include "media/stills/tags.h"

/* Grey stays grey, CMYK becomes RGB, and the depth and alpha stay. A profile that is damaged, or is
 * for another kind of picture, is passed over, as viewers do. */
ph_status color_to_srgb(struct picture *picture, const struct tags *tags);

#endif

/* How FFmpeg lays out pixels. */
#ifndef MEDIA_STILLS_LAYOUTS_H
#define MEDIA_STILLS_LAYOUTS_H

#include "media/stills/picture.h"

#include <libavutil/frame.h>

/* FFmpeg's name for a layout of levels. For floats, it is that of the same channels in planes. */
enum AVPixelFormat layout_of_picture(const struct picture *picture);
/* Describes a picture of levels as a frame that owns nothing. */
AVFrame layout_view(const struct picture *picture);
/* Both have their pixels already, in the same size. False if FFmpeg cannot do it. */
bool layout_convert(const AVFrame *from, AVFrame *to);
/* PFM and PHM are stored from the bottom up. FFmpeg knows that only from version 6, and its
 * encoder of PHM not even then. */
bool layout_is_upside_down(int codec, bool is_encoder);

#endif

/* Fits 256 colours to a picture, for GIF. FFmpeg's own palettes are some decibels worse. */
#ifndef MEDIA_VIDEO_PALETTE_H
#define MEDIA_VIDEO_PALETTE_H

#include <libavutil/frame.h>

enum { CLEAR_INDEX = 0 }; /* for pixels that are more than half clear */

/* From RGBA to PAL8 of the same size. */
int fit_palette(const AVFrame *rgba, AVFrame *indexed);

#endif

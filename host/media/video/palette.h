/* Fits 256 colours to a picture, for GIF. FFmpeg's own palettes are some decibels worse. */
#ifndef MEDIA_VIDEO_PALETTE_H
#define MEDIA_VIDEO_PALETTE_H

#include <libavcodec/packet.h>
#include <libavutil/frame.h>

/* From RGBA to PAL8 of the same size. */
int fit_palette(const AVFrame *rgba, AVFrame *indexed);
/* FFmpeg leaves an opaque frame standing, where it would show through the next. This has the
 * encoded frame give way to transparency. */
void gif_clear_after_showing(AVPacket *packet);

#endif

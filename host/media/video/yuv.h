/* YUV's matrices. Past 8 bits they are applied here, because swscale misses white. */
#ifndef MEDIA_VIDEO_YUV_H
#define MEDIA_VIDEO_YUV_H

#include "media/media.h"

#include <libavcodec/codec_id.h>
#include <libavutil/frame.h>

/* The matrix that players take an untagged video to have. */
enum AVColorSpace usual_matrix(enum AVCodecID codec, int width, int height);
/* Gives a decoded frame the tags that the user has stated, or else those that it lacks. */
void settle_color_tags(AVFrame *frame, enum AVCodecID codec, struct media_color stated);

/* From 16-bit 4:4:4, whose levels of `depth` bits were shifted up, to RGBA64. */
void yuv_to_rgba(const AVFrame *yuv, int depth, AVFrame *rgba);
/* From RGBA64 or GRAY16 to 16-bit 4:4:4, by the tags of `yuv`. */
void rgba_to_yuv(const AVFrame *rgba, AVFrame *yuv);

#endif

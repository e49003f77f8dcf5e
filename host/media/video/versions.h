/* All that differs between FFmpeg 5.1 and 9. */
#ifndef MEDIA_VIDEO_VERSIONS_H
#define MEDIA_VIDEO_VERSIONS_H

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdbool.h>

/* Ends in AV_PIX_FMT_NONE. NULL if the encoder does not say. */
const enum AVPixelFormat *encoder_pixel_formats(const AVCodec *codec);
/* Ends in a zero. NULL if any rate will do. */
const AVRational *encoder_frame_rates(const AVCodec *codec);

bool frame_is_interlaced(const AVFrame *frame);
/* In its stream's time base; zero if unknown. */
int64_t frame_duration(const AVFrame *frame);
/* A phone's rotation. NULL if there is none. */
const int32_t *frame_display_matrix(const AVStream *stream, const AVFrame *frame);
/* Writes the filter that takes frames like this one into a chain. */
void describe_picture_source(char *text, size_t size, const AVFrame *frame);

#endif

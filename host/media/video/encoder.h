/* Sets a codec up for a video: its pixels, size, colour, clock and quality. */
#ifndef MEDIA_VIDEO_ENCODER_H
#define MEDIA_VIDEO_ENCODER_H

#include "media/video/formats.h"

/* Frames are then one tick of `time_base` apart, and no frame lasts longer than another. */
bool has_fixed_rate(const struct video_format *format, struct media_rate rate);

/* Free `*encoder` after a failure too. Its size is not the frame's where the format demands. */
ph_status encoder_open(const struct media_video *video, const struct video_format *format,
                       const struct media_frame *first, bool wants_global_header,
                       AVCodecContext **encoder);

#endif

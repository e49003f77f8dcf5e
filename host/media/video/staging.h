/* From a result's pixels to those that a codec takes. */
#ifndef MEDIA_VIDEO_STAGING_H
#define MEDIA_VIDEO_STAGING_H

#include "media/media.h"
#include "media/video/frames.h"

bool is_grey_result(const ph_frame *pixels);

/* Fills `coded`, by its format, size and tags. Unless it `keeps_alpha`, the picture is laid over
 * black. */
int stage_pixels(struct scaler *scaler, const ph_frame *pixels, bool keeps_alpha, AVFrame *coded);

#endif

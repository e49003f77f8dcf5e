/* The kinds of video that can be written: containers by their endings, and the codecs they hold. */
#ifndef MEDIA_VIDEO_FORMATS_H
#define MEDIA_VIDEO_FORMATS_H

#include "media/media.h"

#include <libavcodec/avcodec.h>

struct container_kind {
    const char *endings, *muxer;
    const char *codecs; /* the first is the default, or the first with alpha if that is kept */
    const char *sound_encoder; /* NULL if it holds no sound */
    const char *copied_sounds; /* FFmpeg's names for them; "pcm" stands for the usual kinds */
    bool has_fixed_rate;       /* so frames are repeated or left out to keep to their times */
    bool has_unstamped_sound;  /* which must therefore start at 0 and have no gaps */
    bool has_one_track;
    bool has_square_pixels;
    bool always_has_alpha;
};

/* What sets a codec's quality, and its values for a quality of 1, of the default, and of 100. */
struct quality_scale {
    const char *option; /* NULL if there is nothing to set */
    double worst, usual, best;
};

struct codec_kind {
    const char *name;
    const char *encoders; /* FFmpeg's, the best first */
    /* Names of pixel formats: for 8 bits and for more. NULL where it has none. */
    const char *color[2], *alpha[2], *grey[2];
    struct quality_scale quality;
    const char *options;
    bool odd_is_444; /* at an odd size, chroma at half size is refused, or lies askew */
};

struct video_format {
    const struct container_kind *container;
    const struct codec_kind *codec;
    const AVCodec *encoder;
    bool keeps_alpha;
};

/* NULL if the name's ending is none of a video. */
const struct container_kind *container_for(const char *name);
/* Refuses what the container or this FFmpeg cannot do, and says what can. */
ph_status choose_video_format(const struct media_video *video, struct video_format *format);
bool container_copies(const struct container_kind *container, enum AVCodecID sound);

#endif

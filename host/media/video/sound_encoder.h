/* Decodes a track and encodes it again, with silence in its gaps, for a container that cannot take
 * it as it is. */
#ifndef MEDIA_VIDEO_SOUND_ENCODER_H
#define MEDIA_VIDEO_SOUND_ENCODER_H

#include "media/video/filters.h"
#include "media/video/muxer.h"

#include <libavcodec/avcodec.h>
#include <libavutil/audio_fifo.h>

struct sound_encoder {
    struct muxer *muxer;
    AVStream *stream;
    AVCodecContext *decoder, *encoder;
    struct filters resampler;
    char form[128]; /* of the frames that the resampler takes */
    AVAudioFifo *samples;
    AVFrame *frame;
    AVPacket *packet;
    int64_t encoded; /* samples */
};

/* Set `muxer` and `stream` first. Close it after a failure too. */
int sound_encoder_open(struct sound_encoder *sound, const AVCodecParameters *source,
                       const char *encoder);
/* The packet's times are in samples. NULL ends the track. Nothing after `end` seconds is kept. */
int sound_encoder_write(struct sound_encoder *sound, const AVPacket *packet, double end);
void sound_encoder_close(struct sound_encoder *sound);

#endif

#include "media/video/sound_encoder.h"

#include "base/text.h"

#include <libavutil/avstring.h>
#include <math.h>

enum { BITS_A_CHANNEL = 128000, USUAL_RATE = 48000, CD_RATE = 44100, SAMPLES_A_BLOCK = 1024 };

static const struct sound_codec {
    const char *name;
    enum AVSampleFormat format;
    int most_channels;
    bool takes_cd_rate;
} sound_codecs[] = {
    {"aac", AV_SAMPLE_FMT_FLTP, 8, true},       {"libopus", AV_SAMPLE_FMT_FLT, 8, false},
    {"libvorbis", AV_SAMPLE_FMT_FLTP, 8, true}, {"mp2", AV_SAMPLE_FMT_S16, 2, true},
    {"wmav2", AV_SAMPLE_FMT_FLTP, 2, true},     {"pcm_s16le", AV_SAMPLE_FMT_S16, 8, true},
    {"pcm_s24le", AV_SAMPLE_FMT_S32, 8, false},
};

static int open_decoder(struct sound_encoder *sound, const AVCodecParameters *source)
{
    const AVCodec *codec = avcodec_find_decoder(source->codec_id);
    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    if (!(sound->decoder = avcodec_alloc_context3(codec)))
        return AVERROR(ENOMEM);
    const int result = avcodec_parameters_to_context(sound->decoder, source);
    sound->decoder->pkt_timebase = (AVRational){1, source->sample_rate};
    return result < 0 ? result : avcodec_open2(sound->decoder, codec, NULL);
}

static int open_encoder(struct sound_encoder *sound, const AVCodecParameters *source,
                        const struct sound_codec *kind)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(kind->name);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = sound->encoder = avcodec_alloc_context3(codec);
    if (!encoder)
        return AVERROR(ENOMEM);
    /* Every player knows mono, stereo, 5.1 and 7.1. */
    const int given = source->ch_layout.nb_channels;
    const int channels = FFMIN(given <= 2 ? given : given <= 6 ? 6 : 8, kind->most_channels);
    av_channel_layout_default(&encoder->ch_layout, channels);
    encoder->sample_rate =
        source->sample_rate == CD_RATE && kind->takes_cd_rate ? CD_RATE : USUAL_RATE;
    encoder->sample_fmt = kind->format;
    encoder->time_base = (AVRational){1, encoder->sample_rate};
    encoder->bit_rate = (int64_t)BITS_A_CHANNEL * channels;
    if (sound->muxer->container->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return avcodec_open2(encoder, codec, NULL);
}

int sound_encoder_open(struct sound_encoder *sound, const AVCodecParameters *source,
                       const char *encoder)
{
    const struct sound_codec *kind = sound_codecs;
    while (!same(kind->name, encoder))
        kind++;
    int result = open_decoder(sound, source);
    if (result < 0 || (result = open_encoder(sound, source, kind)) < 0)
        return result;
    sound->samples =
        av_audio_fifo_alloc(kind->format, sound->encoder->ch_layout.nb_channels, SAMPLES_A_BLOCK);
    sound->frame = av_frame_alloc();
    sound->packet = av_packet_alloc();
    if (!sound->samples || !sound->frame || !sound->packet)
        return AVERROR(ENOMEM);
    sound->stream->time_base = sound->encoder->time_base;
    return avcodec_parameters_from_context(sound->stream->codecpar, sound->encoder);
}

/* NULL empties the resampler. */
static int resample(struct sound_encoder *sound, AVFrame *frame)
{
    if (!sound->resampler.graph)
        return 0;
    AVFrame *resampled = av_frame_alloc();
    int result = resampled ? av_buffersrc_add_frame(sound->resampler.in, frame) : AVERROR(ENOMEM);
    while (result >= 0 &&
           (result = av_buffersink_get_frame(sound->resampler.out, resampled)) >= 0) {
        result = av_audio_fifo_write(sound->samples, (void **)resampled->extended_data,
                                     resampled->nb_samples);
        av_frame_unref(resampled);
    }
    av_frame_free(&resampled);
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result;
}

/* A broadcast changes between stereo and surround as it goes. Gaps and overlaps of under 25 ms are
 * left alone, since some formats' stamps jitter by nearly that. */
static int fit_resampler(struct sound_encoder *sound, AVFrame *frame)
{
    const AVCodecContext *encoder = sound->encoder;
    char from[64];
    char to[64];
    char form[sizeof(sound->form)];
    char recipe[RECIPE_BYTES];
    if (frame->ch_layout.order != AV_CHANNEL_ORDER_NATIVE) {
        const int channels = frame->ch_layout.nb_channels;
        av_channel_layout_uninit(&frame->ch_layout);
        av_channel_layout_default(&frame->ch_layout, channels);
    }
    snprintf(from, sizeof(from), "0x%" PRIx64, frame->ch_layout.u.mask);
    snprintf(to, sizeof(to), "0x%" PRIx64, encoder->ch_layout.u.mask);
    snprintf(form, sizeof(form), "sample_rate=%d:sample_fmt=%s:channel_layout=%s",
             frame->sample_rate, av_get_sample_fmt_name(frame->format), from);
    if (same(form, sound->form))
        return 0;
    const int result = resample(sound, NULL);
    const int64_t done = sound->encoded + av_audio_fifo_size(sound->samples);
    av_strlcpy(sound->form, form, sizeof(sound->form));
    snprintf(recipe, sizeof(recipe),
             "abuffer=time_base=1/%d:%s,aresample=async=1:min_hard_comp=0.025:first_pts=%" PRId64
             ",aformat=sample_fmts=%s:sample_rates=%d:channel_layouts=%s,abuffersink",
             sound->decoder->pkt_timebase.den, form,
             av_rescale(done, frame->sample_rate, encoder->sample_rate),
             av_get_sample_fmt_name(encoder->sample_fmt), encoder->sample_rate, to);
    return result < 0 ? result : filters_open(&sound->resampler, recipe);
}

/* A packet that is damaged leaves a gap, as it does in a player. */
static int decode(struct sound_encoder *sound, const AVPacket *packet)
{
    int result = 0;
    avcodec_send_packet(sound->decoder, packet);
    while (result >= 0 && avcodec_receive_frame(sound->decoder, sound->frame) >= 0) {
        result = fit_resampler(sound, sound->frame);
        if (result >= 0)
            result = resample(sound, sound->frame);
    }
    return result < 0 || packet ? result : resample(sound, NULL);
}

static int encode(struct sound_encoder *sound, const AVFrame *frame)
{
    int result = avcodec_send_frame(sound->encoder, frame);
    while (result >= 0 && (result = avcodec_receive_packet(sound->encoder, sound->packet)) >= 0)
        result = muxer_write(sound->muxer, sound->stream, sound->packet, sound->encoder->time_base);
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result;
}

static int encode_samples(struct sound_encoder *sound, int count)
{
    AVFrame *frame = sound->frame;
    av_frame_unref(frame);
    frame->nb_samples = count;
    frame->format = sound->encoder->sample_fmt;
    frame->sample_rate = sound->encoder->sample_rate;
    frame->ch_layout = sound->encoder->ch_layout;
    frame->pts = sound->encoded;
    sound->encoded += count;
    int result = av_frame_get_buffer(frame, 0);
    if (result >= 0)
        result = av_audio_fifo_read(sound->samples, (void **)frame->extended_data, count);
    return result < 0 ? result : encode(sound, frame);
}

int sound_encoder_write(struct sound_encoder *sound, const AVPacket *packet, double end)
{
    const int block = sound->encoder->frame_size ? sound->encoder->frame_size : SAMPLES_A_BLOCK;
    int result = decode(sound, packet);
    while (result >= 0) {
        const double wanted = end * sound->encoder->sample_rate - (double)sound->encoded;
        const int count = (int)fmin(FFMIN(av_audio_fifo_size(sound->samples), block), wanted);
        if (count < (packet ? block : 1))
            break;
        result = encode_samples(sound, count);
    }
    return result < 0 || packet ? result : encode(sound, NULL);
}

void sound_encoder_close(struct sound_encoder *sound)
{
    filters_close(&sound->resampler);
    avcodec_free_context(&sound->decoder);
    avcodec_free_context(&sound->encoder);
    if (sound->samples)
        av_audio_fifo_free(sound->samples);
    av_frame_free(&sound->frame);
    av_packet_free(&sound->packet);
}

#include "media/video/sound_writer.h"

#include <math.h>

/* Seconds: how far out of step nobody notices, and how far containers round their stamps. */
static const double unnoticed = 0.015, rounding = 0.002;

int sound_writer_open(struct sound_writer *writer, const struct container_kind *container)
{
    const struct sound_track *track = writer->tap->track;
    AVStream *stream = writer->stream = avformat_new_stream(writer->muxer->container, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->disposition = track->disposition;
    for (const char *const *key = (const char *[]){"language", "title", NULL}; *key; key++) {
        const AVDictionaryEntry *entry = av_dict_get(track->metadata, *key, NULL, 0);
        av_dict_set(&stream->metadata, *key, entry ? entry->value : NULL, 0);
    }
    const bool is_unbroken = !track->soundtrack->may_jump &&
                             fabs(sound_track_start(track) + writer->lead_in) < unnoticed;
    writer->is_encoded = !container_copies(container, track->parameters->codec_id) ||
                         (container->has_unstamped_sound && !is_unbroken);
    if (writer->is_encoded) {
        writer->encoder = (struct sound_encoder){writer->muxer, .stream = stream};
        return sound_encoder_open(&writer->encoder, track->parameters, container->sound_encoder);
    }
    const int result = avcodec_parameters_copy(stream->codecpar, track->parameters);
    stream->codecpar->codec_tag = 0;
    stream->time_base = (AVRational){1, track->parameters->sample_rate};
    writer->last_start = writer->last_end = INT64_MIN / 2;
    return result;
}

static int copy_packet(struct sound_writer *writer, AVPacket *packet)
{
    if (fabs((double)(packet->pts - writer->last_end) * av_q2d(packet->time_base)) < rounding)
        packet->pts = packet->dts = writer->last_end;
    /* Of the sound that an edit list hides, a decoder needs only the last packet. */
    const bool is_hidden = packet->pts < 0 && packet->pts + 2 * packet->duration <= 0;
    if (is_hidden || packet->pts <= writer->last_start)
        return 0;
    writer->last_start = packet->pts;
    writer->last_end = packet->pts + packet->duration;
    return muxer_write(writer->muxer, writer->stream, packet, packet->time_base);
}

int sound_writer_advance(struct sound_writer *writer, double time)
{
    AVPacket *packet = NULL;
    int result = 0;
    while (result >= 0 && (packet = sound_tap_take(writer->tap, time))) {
        packet->pts = packet->dts = packet->pts + llround(writer->lead_in * packet->time_base.den);
        result = writer->is_encoded
                     ? sound_encoder_write(&writer->encoder, packet, writer->lead_in + time)
                     : copy_packet(writer, packet);
        av_packet_free(&packet);
    }
    return result;
}

int sound_writer_finish(struct sound_writer *writer, double time)
{
    const int result = sound_writer_advance(writer, time);
    if (result < 0 || !writer->is_encoded)
        return result;
    return sound_encoder_write(&writer->encoder, NULL, writer->lead_in + time);
}

void sound_writer_close(struct sound_writer *writer)
{
    sound_encoder_close(&writer->encoder);
}

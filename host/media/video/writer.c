#include "media/video/writer.h"

#include "base/text.h"
#include "media/video/encoder.h"
#include "media/video/errors.h"
#include "media/video/palette.h"
#include "media/video/sound_writer.h"
#include "media/video/staging.h"

#include <libavutil/opt.h>
#include <math.h>

static const double coarse_tick = 0.001; /* seconds */

struct media_writer {
    struct media_video video;
    struct video_format format;
    struct muxer muxer;
    bool has_header, has_failed;

    AVCodecContext *encoder;
    struct scaler scaler;
    AVFrame *last_frame;
    bool is_unsent; /* that frame found no tick of its own */
    AVPacket *packet;
    AVPacket *held; /* the latest, until it is known whether it is the last */
    int64_t frames_sent, last_tick, next_tick, end_tick;
    double end; /* the time at which the last frame is over */

    struct video_reader *sound;
    struct sound_writer *tracks;
    int track_count;
    double lead_in; /* seconds of sound before the first frame */
};

bool is_video_name(const char *path)
{
    return container_for(path);
}

static ph_status write_status(struct media_writer *writer, int result)
{
    writer->has_failed |= result < 0;
    return ffmpeg_status(result, PH_ERROR_WRITE, writer->video.name);
}

static void destroy(struct media_writer *writer)
{
    for (int i = 0; i < writer->track_count; i++)
        sound_writer_close(&writer->tracks[i]);
    av_free(writer->tracks);
    muxer_close(&writer->muxer);
    scaler_close(&writer->scaler);
    av_frame_free(&writer->last_frame);
    av_packet_free(&writer->packet);
    av_packet_free(&writer->held);
    avcodec_free_context(&writer->encoder);
    free(writer);
}

static ph_status tap_sound(struct media_writer *writer)
{
    struct soundtrack *soundtrack = video_reader_soundtrack(writer->sound);
    const int count =
        writer->format.container->has_one_track ? FFMIN(soundtrack->count, 1) : soundtrack->count;
    if (!(writer->tracks = av_calloc(count, sizeof(*writer->tracks))))
        return error_out_of_memory();
    while (writer->track_count < count) {
        struct sound_tap *tap = soundtrack_tap(&soundtrack->tracks[writer->track_count]);
        if (!tap)
            return error_out_of_memory();
        writer->tracks[writer->track_count++] = (struct sound_writer){tap, .muxer = &writer->muxer};
    }
    return PH_OK;
}

static ph_status prepare(struct media_writer *writer, struct video_reader *sound)
{
    const struct media_video *video = &writer->video;
    TRY(choose_video_format(video, &writer->format));
    const struct container_kind *container = writer->format.container;
    if (!(writer->packet = av_packet_alloc()) || !(writer->held = av_packet_alloc()))
        return error_out_of_memory();
    TRY(write_status(writer,
                     muxer_open(&writer->muxer, container->muxer, video->name, video->path)));
    writer->sound = container->sound_encoder ? sound : NULL;
    return writer->sound ? tap_sound(writer) : PH_OK;
}

ph_status video_writer_open(const struct media_video *video, struct video_reader *sound,
                            struct media_writer **opened)
{
    error_clear();
    struct media_writer *writer = calloc(1, sizeof(*writer));
    if (!writer)
        return error_out_of_memory();
    writer->video = *video;
    const ph_status status = prepare(writer, sound);
    if (status == PH_OK)
        *opened = writer;
    else
        destroy(writer);
    return status;
}

static ph_status add_sound_streams(struct media_writer *writer)
{
    const double tick = av_q2d(writer->encoder->time_base);
    if (writer->sound)
        writer->lead_in =
            ceil(soundtrack_lead_in(video_reader_soundtrack(writer->sound)) / tick - 0.01) * tick;
    for (int i = 0; i < writer->track_count; i++) {
        struct sound_writer *track = &writer->tracks[i];
        track->lead_in = writer->lead_in;
        const int result = sound_writer_open(track, writer->format.container);
        if (result < 0)
            return INVALID("%s: the %s sound cannot be put into it (%s); try .mkv, or --no-audio",
                           writer->video.name,
                           avcodec_get_name(track->tap->track->parameters->codec_id),
                           av_err2str(result));
    }
    return PH_OK;
}

static ph_status write_header(struct media_writer *writer, const struct media_frame *first)
{
    AVFormatContext *container = writer->muxer.container;
    AVStream *stream = container->streams[0];
    TRY(encoder_open(&writer->video, &writer->format, first,
                     container->oformat->flags & AVFMT_GLOBALHEADER, &writer->encoder));
    stream->time_base = writer->encoder->time_base;
    stream->avg_frame_rate = writer->encoder->framerate;
    stream->sample_aspect_ratio = writer->encoder->sample_aspect_ratio;
    TRY(write_status(writer, avcodec_parameters_from_context(stream->codecpar, writer->encoder)));
    TRY(add_sound_streams(writer));
    av_opt_set_int(container, "plays", 0, AV_OPT_SEARCH_CHILDREN); /* an APNG loops as a GIF does */
    const int result = avformat_write_header(container, NULL);
    writer->has_header = result >= 0;
    if (result == AVERROR(EINVAL) || result == -1)
        return INVALID("%s: this kind of file cannot hold this video; try .mp4 or .mkv",
                       writer->video.name);
    return write_status(writer, result);
}

/* What the format has cost, for the user to know. */
static ph_status tell_losses(const struct media_writer *writer, const ph_frame *first)
{
    const AVCodecContext *encoder = writer->encoder;
    if (encoder->width != first->width || encoder->height != first->height)
        INVALID("%s: warning: %s cannot hold these %dx%d pixels as they are, so they are scaled "
                "to %dx%d",
                writer->video.name, writer->format.codec->name, first->width, first->height,
                encoder->width, encoder->height);
    if (writer->sound && writer->track_count < video_reader_soundtrack(writer->sound)->count)
        INVALID("%s: warning: it can hold only the first track of the sound", writer->video.name);
    return error_count() ? MEDIA_NOTICE : PH_OK;
}

static int write_held(struct media_writer *writer, bool is_ending)
{
    const AVCodecContext *encoder = writer->encoder;
    AVPacket *packet = writer->held;
    if (!packet->data)
        return 0;
    const bool is_last = is_ending && packet->pts == writer->last_tick;
    packet->duration = is_last ? FFMAX(writer->end_tick, writer->next_tick) - packet->pts
                               : av_rescale_q(1, av_inv_q(encoder->framerate), encoder->time_base);
    /* x265 gives so short a video decoding times that it has never set. */
    if (is_ending && writer->frames_sent <= 2)
        packet->dts = packet->pts;
    if (encoder->codec_id == AV_CODEC_ID_GIF)
        gif_clear_after_showing(packet);
    return muxer_write(&writer->muxer, writer->muxer.container->streams[0], packet,
                       encoder->time_base);
}

/* NULL ends the stream. */
static int encode(struct media_writer *writer, const AVFrame *frame)
{
    int result = avcodec_send_frame(writer->encoder, frame);
    while (result >= 0 && (result = avcodec_receive_packet(writer->encoder, writer->packet)) >= 0) {
        result = write_held(writer, !frame);
        av_packet_unref(writer->held);
        av_packet_move_ref(writer->held, writer->packet);
    }
    return result == AVERROR_EOF       ? write_held(writer, true)
           : result == AVERROR(EAGAIN) ? 0
                                       : result;
}

static int encode_last_frame_at(struct media_writer *writer, int64_t tick)
{
    const bool is_gif = writer->encoder->codec_id == AV_CODEC_ID_GIF;
    const bool needs_two_ticks = is_gif && !has_fixed_rate(&writer->format, writer->video.rate);
    writer->last_frame->pts = writer->last_tick = tick;
    writer->is_unsent = false;
    writer->frames_sent++;
    writer->next_tick = tick + 1 + needs_two_ticks;
    return encode(writer, writer->last_frame);
}

/* At a fixed rate, a frame lasts by being repeated. */
static int hold_until(struct media_writer *writer, int64_t tick)
{
    int result = 0;
    while (result >= 0 && writer->next_tick < tick && writer->last_frame &&
           (writer->is_unsent || has_fixed_rate(&writer->format, writer->video.rate)))
        result = encode_last_frame_at(writer, writer->next_tick);
    return result;
}

static int stage(struct media_writer *writer, const ph_frame *pixels)
{
    const AVCodecContext *encoder = writer->encoder;
    AVFrame *coded = new_frame(encoder->pix_fmt, encoder->width, encoder->height);
    if (!coded)
        return AVERROR(ENOMEM);
    coded->colorspace = encoder->colorspace;
    coded->color_range = encoder->color_range;
    coded->color_primaries = encoder->color_primaries;
    coded->color_trc = encoder->color_trc;
    coded->sample_aspect_ratio = encoder->sample_aspect_ratio;
    coded->quality = encoder->global_quality;
    av_frame_free(&writer->last_frame);
    writer->last_frame = coded;
    return stage_pixels(&writer->scaler, pixels, writer->format.keeps_alpha, coded);
}

static int64_t tick_at(const struct media_writer *writer, double time)
{
    return llround((writer->lead_in + time) / av_q2d(writer->encoder->time_base));
}

static int write_picture(struct media_writer *writer, const struct media_frame *frame)
{
    const int64_t tick = tick_at(writer, frame->span.time);
    writer->end = frame->span.time + frame->span.duration;
    writer->end_tick = tick_at(writer, writer->end);
    int result = hold_until(writer, tick);
    if (result >= 0)
        result = stage(writer, &frame->pixels);
    if (result >= 0)
        result = hold_until(writer, tick); /* the first frame, while sound leads in */
    /* On a coarse clock, to make room for every frame would slow the video down. */
    writer->is_unsent = av_q2d(writer->encoder->time_base) >= coarse_tick &&
                        writer->next_tick > 0 &&
                        (tick < writer->next_tick || tick == writer->end_tick);
    if (result < 0 || writer->is_unsent)
        return result;
    return encode_last_frame_at(writer, FFMAX(tick, writer->next_tick));
}

ph_status video_writer_write(struct media_writer *writer, const struct media_frame *frame)
{
    const bool is_first = !writer->has_header;
    error_clear();
    if (is_first)
        TRY(write_header(writer, frame));
    int result = write_picture(writer, frame);
    for (int i = 0; result >= 0 && i < writer->track_count; i++)
        result = sound_writer_advance(&writer->tracks[i], frame->span.time);
    TRY(write_status(writer, result));
    return is_first ? tell_losses(writer, &frame->pixels) : PH_OK;
}

/* GIF and APNG are told apart how long their last frame lasts: in hundredths, and in seconds. */
static void set_final_delay(const struct media_writer *writer)
{
    const AVCodecContext *encoder = writer->encoder;
    const int64_t ticks = FFMAX(writer->end_tick, writer->next_tick) - writer->last_tick;
    const int unit = encoder->codec_id == AV_CODEC_ID_GIF ? 100 : 1;
    av_opt_set_q(writer->muxer.container, "final_delay",
                 av_d2q((double)(ticks * unit) * av_q2d(encoder->time_base), UINT16_MAX),
                 AV_OPT_SEARCH_CHILDREN);
}

static int write_the_rest(struct media_writer *writer)
{
    const double cut = writer->sound ? video_reader_fetch_sound(writer->sound, writer->end) : 0;
    int result = hold_until(writer, writer->end_tick);
    set_final_delay(writer);
    if (result >= 0)
        result = encode(writer, NULL);
    for (int i = 0; result >= 0 && i < writer->track_count; i++)
        result = sound_writer_finish(&writer->tracks[i], cut);
    return result;
}

ph_status video_writer_close(struct media_writer *writer, bool *is_playable)
{
    error_clear();
    if (writer->has_header && !writer->has_failed)
        write_status(writer, write_the_rest(writer));
    *is_playable =
        writer->muxer.pictures > 0 && write_status(writer, muxer_finish(&writer->muxer)) == PH_OK;
    destroy(writer);
    return error_status();
}

/* Opens a file, sequence, camera or stream, and decodes its pictures. */
#include "media/internal.h"

#include "base/os.h"
#include "base/text.h"

#include <libavutil/avstring.h>

#define CAMERA_PREFIX "camera:"

/* Seconds of silence after which a camera or stream counts as lost. */
static const double patience = 5;

static bool is_camera(const char *source)
{
    return av_strstart(source, CAMERA_PREFIX, NULL) && !os_is_file(source);
}

static bool is_url(const char *source)
{
    return strstr(source, "://") != NULL;
}

static int should_stop(void *argument)
{
    const struct decoder *decoder = argument;
    const bool can_hang = is_camera(decoder->source) || is_url(decoder->source);
    return *decoder->is_stopping || (can_hang && os_seconds() > decoder->deadline);
}

static ph_status open_container(struct decoder *decoder, bool is_sequence)
{
    const char *source = decoder->source;
    const AVInputFormat *format = NULL;
    AVDictionary *options = NULL;
    char *address = NULL;
    decoder->container = avformat_alloc_context();
    if (!decoder->container)
        return error_out_of_memory();
    decoder->container->interrupt_callback = (AVIOInterruptCB){should_stop, decoder};
    decoder->deadline = os_seconds() + 2 * patience;

    if (is_camera(source)) {
        format = av_find_input_format("v4l2");
        address = av_asprintf("/dev/video%s", source + strlen(CAMERA_PREFIX));
        decoder->container->flags |= AVFMT_FLAG_NONBLOCK;
    } else {
        /* So that a colon or a % in a file's name means nothing to FFmpeg. */
        address = av_asprintf("%s%s", is_url(source) ? "" : "file:", source);
        format = is_sequence ? av_find_input_format("image2") : NULL;
        av_dict_set(&options, "pattern_type", is_sequence ? "sequence" : "none", 0);
        av_dict_set(&options, "start_number_range", "100000", 0);
    }
    int result = address ? avformat_open_input(&decoder->container, address, format, &options)
                         : AVERROR(ENOMEM);
    av_dict_free(&options);
    av_free(address);
    if (result >= 0)
        result = avformat_find_stream_info(decoder->container, NULL);
    return ffmpeg_status(result, PH_ERROR_INVALID, source);
}

static void describe_source(struct decoder *decoder, bool is_sequence)
{
    const char *format = decoder->container->iformat->name;
    const bool is_images = same(format, "image2") || ends_with(format, "_pipe");
    const AVRational rate =
        av_guess_frame_rate(decoder->container, (AVStream *)decoder->stream, NULL);
    struct media_info *info = &decoder->info;
    *info = (struct media_info){.is_still = is_images && !is_sequence && !is_url(decoder->source)};
    info->is_live = is_camera(decoder->source) ||
                    (is_url(decoder->source) && !is_images && decoder->container->duration <= 0);
    info->frame_count = is_sequence ? decoder->stream->duration : decoder->stream->nb_frames;
    if (!is_images && rate.num > 0 && rate.den > 0)
        info->rate = (struct media_rate){rate.num, rate.den};
}

ph_status decoder_open(struct decoder *decoder)
{
    const char *source = decoder->source;
    const bool is_sequence =
        !is_url(source) && !os_is_file(source) && av_filename_number_test(source);
    TRY(open_container(decoder, is_sequence));
    const AVCodec *codec = NULL;
    const int index =
        av_find_best_stream(decoder->container, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (index < 0)
        return INVALID("%s: it has no picture that FFmpeg can decode", source);
    decoder->stream = decoder->container->streams[index];
    describe_source(decoder, is_sequence);

    decoder->codec = avcodec_alloc_context3(codec);
    decoder->packet = av_packet_alloc();
    if (!decoder->codec || !decoder->packet)
        return error_out_of_memory();
    int result = avcodec_parameters_to_context(decoder->codec, decoder->stream->codecpar);
    /* Decoding several frames at once holds each back, which a live picture cannot afford. */
    decoder->codec->thread_count = decoder->info.is_still ? 1 : 0;
    decoder->codec->thread_type = FF_THREAD_SLICE | (decoder->info.is_live ? 0 : FF_THREAD_FRAME);
    if (result >= 0)
        result = avcodec_open2(decoder->codec, codec, NULL);
    return ffmpeg_status(result, PH_ERROR_INVALID, source);
}

static int send_packet(struct decoder *decoder)
{
    decoder->deadline = os_seconds() + patience;
    int result = 0;
    while ((result = av_read_frame(decoder->container, decoder->packet)) == AVERROR(EAGAIN)) {
        if (should_stop(decoder))
            return AVERROR(ETIMEDOUT);
        os_sleep(0.001);
    }
    if (result == AVERROR_EOF)
        return avcodec_send_packet(decoder->codec, NULL);
    if (result >= 0 && decoder->packet->stream_index == decoder->stream->index)
        result = avcodec_send_packet(decoder->codec, decoder->packet);
    av_packet_unref(decoder->packet);
    return result == AVERROR_EXIT ? AVERROR(ETIMEDOUT) : result;
}

ph_status decoder_next(struct decoder *decoder, AVFrame *frame)
{
    for (;;) {
        int result = avcodec_receive_frame(decoder->codec, frame);
        if (result >= 0 || result == AVERROR_EOF)
            return result >= 0 ? PH_OK : MEDIA_END;
        if (result == AVERROR(EAGAIN))
            result = send_packet(decoder);
        /* A live source loses packets now and then, and recovers at the next key frame. */
        if (result != AVERROR_INVALIDDATA || !decoder->info.is_live)
            TRY(ffmpeg_status(result, PH_ERROR_INVALID, decoder->source));
    }
}

void decoder_close(struct decoder *decoder)
{
    av_packet_free(&decoder->packet);
    avcodec_free_context(&decoder->codec);
    avformat_close_input(&decoder->container);
}

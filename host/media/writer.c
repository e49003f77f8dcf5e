/* Writing images and videos. Each is made under another name and renamed when it is whole, so a
 * failure never costs a file that was there. */
#include "media/internal.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <math.h>

struct media_writer {
    char path[OS_PATH_BYTES];
    struct os_output output;
    struct media_rate rate;
    AVFormatContext *container;
    struct encoder encoder;
    bool has_header;
    int64_t next_timestamp;
};

/* Only the ending may decide, whatever else the name looks like to FFmpeg. */
static const char *ending_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot : "";
}

static enum AVCodecID image_codec(const char *path)
{
    const AVOutputFormat *images = av_guess_format("image2", NULL, NULL);
    const char *ending = ending_of(path);
    if (!av_match_ext(ending, images->extensions) && !av_match_ext(ending, "webp"))
        return AV_CODEC_ID_NONE;
    return av_guess_codec(images, NULL, ending, NULL, AVMEDIA_TYPE_VIDEO);
}

bool is_image_name(const char *path)
{
    return image_codec(path) != AV_CODEC_ID_NONE;
}

bool is_video_name(const char *path)
{
    const AVOutputFormat *format = av_guess_format(NULL, ending_of(path), NULL);
    return format && format->video_codec != AV_CODEC_ID_NONE && !(format->flags & AVFMT_NOFILE) &&
           !is_image_name(path);
}

static ph_status encode_image(struct encoder *encoder, const ph_frame *frame)
{
    const char *path = encoder->path;
    TRY(encoder_open(encoder, image_codec(path), frame, (struct media_rate){0}, false));
    TRY(encoder_send(encoder, frame, 0));
    TRY(encoder_send(encoder, NULL, 0));
    TRY(ffmpeg_status(avcodec_receive_packet(encoder->codec, encoder->packet), PH_ERROR_WRITE,
                      path));
    if (!os_write_file(path, encoder->packet->data, encoder->packet->size))
        return error_add(PH_ERROR_WRITE, "%s: %s", path, strerror(errno));
    return PH_OK;
}

ph_status write_image(const char *path, const ph_frame *frame)
{
    struct encoder encoder = {.path = path};
    error_clear();
    const ph_status status = encode_image(&encoder, frame);
    encoder_close(&encoder);
    return status;
}

static ph_status open_file(struct media_writer *writer)
{
    char address[OS_PATH_BYTES + sizeof("file:")];
    snprintf(address, sizeof(address), "file:%s", writer->output.temporary);
    const AVOutputFormat *format = av_guess_format(NULL, ending_of(writer->path), NULL);
    int result = avformat_alloc_output_context2(&writer->container, format, NULL, address);
    if (result >= 0)
        result = avio_open(&writer->container->pb, address, AVIO_FLAG_WRITE);
    return ffmpeg_status(result, PH_ERROR_WRITE, writer->path);
}

ph_status writer_open(const char *path, struct media_rate rate, struct media_writer **result)
{
    error_clear();
    struct media_writer *writer = calloc(1, sizeof(*writer));
    if (!writer)
        return error_out_of_memory();
    av_strlcpy(writer->path, path, sizeof(writer->path));
    writer->rate = rate;
    writer->encoder.path = writer->path;
    if (!os_output_name(&writer->output, path))
        INVALID("%s: %s", path, strerror(errno));
    else if (open_file(writer) == PH_OK)
        *result = writer;
    if (error_status() != PH_OK) {
        avformat_free_context(writer->container);
        free(writer);
    }
    return error_status();
}

static ph_status write_header(struct media_writer *writer, const ph_frame *first)
{
    const AVOutputFormat *format = writer->container->oformat;
    TRY(encoder_open(&writer->encoder, format->video_codec, first, writer->rate,
                     format->flags & AVFMT_GLOBALHEADER));
    AVStream *stream = avformat_new_stream(writer->container, NULL);
    if (!stream)
        return error_out_of_memory();
    stream->time_base = writer->encoder.codec->time_base;
    stream->avg_frame_rate = writer->encoder.codec->framerate;
    int result = avcodec_parameters_from_context(stream->codecpar, writer->encoder.codec);
    if (result >= 0)
        result = avformat_write_header(writer->container, NULL);
    writer->has_header = result >= 0;
    return ffmpeg_status(result, PH_ERROR_WRITE, writer->path);
}

static ph_status write_packets(struct media_writer *writer)
{
    const AVCodecContext *codec = writer->encoder.codec;
    AVPacket *packet = writer->encoder.packet;
    int result = 0;
    while (result >= 0 && (result = avcodec_receive_packet(writer->encoder.codec, packet)) >= 0) {
        packet->duration = av_rescale_q(1, av_inv_q(codec->framerate), codec->time_base);
        av_packet_rescale_ts(packet, codec->time_base, writer->container->streams[0]->time_base);
        result = av_interleaved_write_frame(writer->container, packet);
    }
    const bool is_drained = result == AVERROR(EAGAIN) || result == AVERROR_EOF;
    return ffmpeg_status(is_drained ? 0 : result, PH_ERROR_WRITE, writer->path);
}

ph_status writer_write(struct media_writer *writer, const ph_frame *frame, double time)
{
    error_clear();
    if (!writer->has_header)
        TRY(write_header(writer, frame));
    const int64_t wanted = llround(time / av_q2d(writer->encoder.codec->time_base));
    const int64_t timestamp = wanted > writer->next_timestamp ? wanted : writer->next_timestamp;
    writer->next_timestamp = timestamp + 1;
    TRY(encoder_send(&writer->encoder, frame, timestamp));
    return write_packets(writer);
}

static ph_status finish(struct media_writer *writer)
{
    TRY(encoder_send(&writer->encoder, NULL, 0));
    TRY(write_packets(writer));
    TRY(ffmpeg_status(av_write_trailer(writer->container), PH_ERROR_WRITE, writer->path));
    TRY(ffmpeg_status(avio_closep(&writer->container->pb), PH_ERROR_WRITE, writer->path));
    if (!os_output_finish(&writer->output))
        return error_add(PH_ERROR_WRITE, "%s: %s", writer->path, strerror(errno));
    return PH_OK;
}

ph_status writer_close(struct media_writer *writer)
{
    error_clear();
    const ph_status status = writer->has_header ? finish(writer) : PH_OK;
    avio_closep(&writer->container->pb);
    os_output_abandon(&writer->output);
    avformat_free_context(writer->container);
    encoder_close(&writer->encoder);
    free(writer);
    return status;
}

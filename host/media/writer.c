/* Writing images and videos. A video is unplayable without the index at its end, so room for that
 * is reserved on the disk before each frame is written. */
#include "media/internal.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <math.h>

/* More than any container adds to a frame, or needs to begin and end. */
enum { BYTES_A_FRAME = 128, SPARE_BYTES = 65536 };

struct media_writer {
    char name[OS_PATH_BYTES], path[OS_PATH_BYTES];
    struct media_rate rate;
    AVFormatContext *container;
    struct encoder encoder;
    bool has_header, has_failed;
    int64_t next_timestamp;
    int64_t packets, packet_bytes; /* given to the container */
    int64_t reserved_bytes;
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

static ph_status encode_image(struct encoder *encoder, const char *path, const ph_frame *frame)
{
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
    struct encoder encoder = {.name = path};
    error_clear();
    const ph_status status = encode_image(&encoder, path, frame);
    encoder_close(&encoder);
    return status;
}

ph_status writer_open(const char *name, const char *path, struct media_rate rate,
                      struct media_writer **opened)
{
    error_clear();
    struct media_writer *writer = calloc(1, sizeof(*writer));
    if (!writer)
        return error_out_of_memory();
    av_strlcpy(writer->name, name, sizeof(writer->name));
    av_strlcpy(writer->path, path, sizeof(writer->path));
    writer->rate = rate;
    writer->encoder.name = writer->name;
    const AVOutputFormat *format = av_guess_format(NULL, ending_of(name), NULL);
    int result = avformat_alloc_output_context2(&writer->container, format, NULL, name);
    if (result >= 0)
        result = avio_open(&writer->container->pb, address_of(path).text, AVIO_FLAG_WRITE);
    if (result >= 0) {
        *opened = writer;
        return PH_OK;
    }
    avformat_free_context(writer->container);
    free(writer);
    return ffmpeg_status(result, PH_ERROR_WRITE, name);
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
    if (result == AVERROR(EINVAL))
        return INVALID("%s: this kind of file cannot hold this video; try .mp4 or .mkv",
                       writer->name);
    return ffmpeg_status(result, PH_ERROR_WRITE, writer->name);
}

/* A container may hold packets back, so the file's length is not all that is owed. */
static int reserve_room(struct media_writer *writer, const AVPacket *packet)
{
    const AVCodecContext *codec = writer->encoder.codec;
    const int64_t size =
        codec->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME
            ? av_image_get_buffer_size(codec->pix_fmt, codec->width, codec->height, 1)
            : packet->size;
    const int64_t owed = FFMAX(avio_tell(writer->container->pb), writer->packet_bytes);
    const int64_t needed = owed + size + size / 16 + writer->packets * BYTES_A_FRAME + SPARE_BYTES;
    if (needed <= writer->reserved_bytes)
        return 0;
    /* Pipes and some file systems reserve nothing, and are written all the same. */
    if (os_is_file(writer->path) &&
        !os_reserve(writer->path, writer->reserved_bytes, needed + SPARE_BYTES) &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return AVERROR(errno);
    writer->reserved_bytes = needed + SPARE_BYTES;
    return 0;
}

static int write_packet(struct media_writer *writer, AVPacket *packet)
{
    const AVCodecContext *codec = writer->encoder.codec;
    const int result = reserve_room(writer, packet);
    if (result < 0)
        return result;
    writer->packets++;
    writer->packet_bytes += packet->size;
    packet->duration = av_rescale_q(1, av_inv_q(codec->framerate), codec->time_base);
    av_packet_rescale_ts(packet, codec->time_base, writer->container->streams[0]->time_base);
    return av_interleaved_write_frame(writer->container, packet);
}

static ph_status write_packets(struct media_writer *writer)
{
    AVPacket *packet = writer->encoder.packet;
    int result = 0;
    while (result >= 0 && (result = avcodec_receive_packet(writer->encoder.codec, packet)) >= 0)
        result = write_packet(writer, packet);
    writer->has_failed = result != AVERROR(EAGAIN) && result != AVERROR_EOF;
    return ffmpeg_status(writer->has_failed ? result : 0, PH_ERROR_WRITE, writer->name);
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

/* Writes the index, and gives back the room that is left over. */
static int write_trailer(struct media_writer *writer)
{
    int result = av_write_trailer(writer->container);
    const int64_t size = avio_size(writer->container->pb);
    if (result >= 0)
        result = avio_closep(&writer->container->pb);
    if (result >= 0 && os_is_file(writer->path) && !os_truncate(writer->path, size))
        result = AVERROR(errno);
    return result;
}

ph_status writer_close(struct media_writer *writer, bool *is_playable)
{
    error_clear();
    if (writer->has_header && !writer->has_failed &&
        encoder_send(&writer->encoder, NULL, 0) == PH_OK)
        write_packets(writer);
    *is_playable = writer->packets > 0 &&
                   ffmpeg_status(write_trailer(writer), PH_ERROR_WRITE, writer->name) == PH_OK;
    avio_closep(&writer->container->pb);
    avformat_free_context(writer->container);
    encoder_close(&writer->encoder);
    free(writer);
    return error_status();
}

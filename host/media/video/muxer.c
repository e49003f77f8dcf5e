#include "media/video/muxer.h"

#include "media/video/address.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>

/* More than any container adds to a packet, or needs to begin and end. */
enum { BYTES_A_PACKET = 128, SPARE_BYTES = 65536 };

int muxer_open(struct muxer *muxer, const char *format, const char *name, const char *path)
{
    av_strlcpy(muxer->path, path, sizeof(muxer->path));
    const int result = avformat_alloc_output_context2(&muxer->container, NULL, format, name);
    if (result < 0)
        return result;
    if (!avformat_new_stream(muxer->container, NULL))
        return AVERROR(ENOMEM);
    return avio_open(&muxer->container->pb, address_of(path).text, AVIO_FLAG_WRITE);
}

/* A container may hold packets back, so the file's length is not all that is owed. */
static int reserve_room(struct muxer *muxer, int64_t bytes)
{
    const int64_t owed = FFMAX(avio_tell(muxer->container->pb), muxer->packet_bytes);
    const int64_t needed = owed + bytes + muxer->packets * BYTES_A_PACKET + SPARE_BYTES;
    if (needed <= muxer->reserved_bytes)
        return 0;
    /* Pipes and some file systems reserve nothing, and are written all the same. */
    if (os_is_file(muxer->path) &&
        !os_reserve(muxer->path, muxer->reserved_bytes, needed + SPARE_BYTES) &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return AVERROR(errno);
    muxer->reserved_bytes = needed + SPARE_BYTES;
    return 0;
}

int muxer_write(struct muxer *muxer, const AVStream *stream, AVPacket *packet, AVRational time_base)
{
    const AVCodecParameters *codec = stream->codecpar;
    const int64_t size =
        codec->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME
            ? av_image_get_buffer_size(codec->format, codec->width, codec->height, 1)
            : packet->size;
    const int64_t bytes = size + size / 16;
    const int result = reserve_room(muxer, bytes);
    if (result < 0)
        return result;
    muxer->pictures += stream->index == 0;
    muxer->packets++;
    muxer->packet_bytes += bytes;
    packet->stream_index = stream->index;
    packet->pos = -1;
    av_packet_rescale_ts(packet, time_base, stream->time_base);
    packet->time_base = stream->time_base;
    return av_interleaved_write_frame(muxer->container, packet);
}

int muxer_finish(struct muxer *muxer)
{
    int result = av_write_trailer(muxer->container);
    const int64_t size = avio_size(muxer->container->pb);
    if (result >= 0)
        result = avio_closep(&muxer->container->pb);
    if (result >= 0 && os_is_file(muxer->path) && !os_truncate(muxer->path, size))
        result = AVERROR(errno);
    return result;
}

void muxer_close(struct muxer *muxer)
{
    if (muxer->container)
        avio_closep(&muxer->container->pb);
    avformat_free_context(muxer->container);
    muxer->container = NULL;
}

#include "media/video/truncation.h"

#include "base/text.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>

enum { TAIL_BYTES = 66000 }; /* more than an Ogg page or an MPEG packet can have */

/* The last of the file. */
struct tail {
    uint8_t data[TAIL_BYTES];
    int size;
};

/* Where the last `mark` is that has `room` bytes from its start on, or -1. */
static int find_last(const struct tail *tail, const char mark[4], int room)
{
    int at = tail->size - room;
    while (at >= 0 && memcmp(tail->data + at, mark, 4) != 0)
        at--;
    return at;
}

/* The last page must be whole, and must say that it ends a stream. */
static bool ogg_is_truncated(const struct tail *tail)
{
    enum { FLAGS = 5, ENDS_STREAM = 4, SEGMENT_COUNT = 26, HEADER_BYTES = 27 };
    const int page = find_last(tail, "OggS", HEADER_BYTES);
    if (page < 0)
        return false;
    const int count = tail->data[page + SEGMENT_COUNT];
    int end = page + HEADER_BYTES + count;
    for (int i = 0; i < count && end <= tail->size; i++)
        end += tail->data[page + HEADER_BYTES + i];
    return end > tail->size || !(tail->data[page + FLAGS] & ENDS_STREAM);
}

/* Each packet of the last pack states its length. */
static bool mpeg_is_truncated(const struct tail *tail)
{
    enum { FIRST_WITH_LENGTH = 0x1BB, LAST_WITH_LENGTH = 0x1FF, HEADER_BYTES = 6 };
    int at = find_last(tail, "\0\0\1\xBA", 4);
    while (at >= 0 && at + HEADER_BYTES <= tail->size) {
        const uint32_t code = AV_RB32(tail->data + at);
        const bool has_length = code >= FIRST_WITH_LENGTH && code <= LAST_WITH_LENGTH;
        at += has_length ? HEADER_BYTES + AV_RB16(tail->data + at + 4) : 1;
    }
    return at > tail->size;
}

static bool tail_is_truncated(AVFormatContext *container, int64_t size)
{
    const char *format = container->iformat->name;
    struct tail tail;
    if (!has_word("ogg mpeg", format) ||
        avio_seek(container->pb, FFMAX(size - TAIL_BYTES, 0), SEEK_SET) < 0 ||
        (tail.size = avio_read(container->pb, tail.data, TAIL_BYTES)) < 2)
        return false;
    return same(format, "ogg") ? ogg_is_truncated(&tail) : mpeg_is_truncated(&tail);
}

bool is_truncated(AVFormatContext *container, AVStream *stream, const struct extent *last_picture)
{
    if (!container->pb)
        return false;
    const int64_t size = avio_size(container->pb);
    const int64_t end = size > 0 ? size : avio_tell(container->pb);
    int64_t packet_bytes = 0;
    if (same(container->iformat->name, "yuv4mpegpipe"))
        return end > last_picture->start + last_picture->size;
    /* A recording may start within a packet too, so count from one that was read. */
    if (av_opt_get_int(container, "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet_bytes) >= 0)
        return packet_bytes > 0 && end % packet_bytes != 0 &&
               (end - last_picture->start) % packet_bytes != 0;
    /* An MP4 that is cut between two pictures lists more than it has. */
    const AVIndexEntry *last =
        avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    return size > 0 &&
           ((last && last->size > 0 && last->pos >= size) || tail_is_truncated(container, size));
}

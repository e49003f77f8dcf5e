/* FFmpeg loses the transparent level of a grey PNG of under 8 bits. The same data with a palette
 * of greys decodes as it should, so such a file is rewritten as that. */
#include "media/internal.h"

#include <libavutil/intreadwrite.h>

/* A chunk is a length, a name, its data and a checksum, which FFmpeg does not look at. */
enum { CHUNK_NAME = 4, CHUNK_DATA = 8, CHUNK_OVERHEAD = 12 };
enum { DEPTH_AT = 24, COLOR_TYPE_AT = 25, AFTER_HEADER = 33 };
enum { COLOR_TYPE_GREY = 0, COLOR_TYPE_PALETTE = 3, LEVEL_BYTES = 2 };

/* Where the chunk with the transparent level is, or 0. */
static int find_transparency(const AVPacket *packet)
{
    const uint8_t *file = packet->data;
    for (int64_t at = AFTER_HEADER; at + CHUNK_OVERHEAD + LEVEL_BYTES <= packet->size;
         at += CHUNK_OVERHEAD + (int64_t)AV_RB32(file + at))
        if (memcmp(file + at + CHUNK_NAME, "tRNS", 4) == 0 && AV_RB32(file + at) == LEVEL_BYTES)
            return (int)at;
    return 0;
}

/* Returns where its data goes, and moves `at` past it. */
static uint8_t *add_chunk(uint8_t **at, const char *name, int length)
{
    uint8_t *chunk = *at;
    memset(chunk, 0, CHUNK_OVERHEAD + length);
    AV_WB32(chunk, length);
    memcpy(chunk + CHUNK_NAME, name, 4);
    *at += CHUNK_OVERHEAD + length;
    return chunk + CHUNK_DATA;
}

int png_keep_alpha(AVPacket *packet)
{
    if (packet->size < AFTER_HEADER || packet->data[COLOR_TYPE_AT] != COLOR_TYPE_GREY)
        return 0;
    const int depth = packet->data[DEPTH_AT];
    const int start = depth == 1 || depth == 2 || depth == 4 ? find_transparency(packet) : 0;
    if (!start)
        return 0;
    const int levels = 1 << depth;
    const int transparent = AV_RB16(packet->data + start + CHUNK_DATA);
    const int end = start + CHUNK_OVERHEAD + LEVEL_BYTES;
    const int rest = packet->size - end;
    const int growth = CHUNK_OVERHEAD + 4 * levels - LEVEL_BYTES;
    int result = av_packet_make_writable(packet);
    if (result < 0 || (result = av_grow_packet(packet, growth)) < 0)
        return result;

    memmove(packet->data + end + growth, packet->data + end, rest);
    packet->data[COLOR_TYPE_AT] = COLOR_TYPE_PALETTE;
    uint8_t *at = packet->data + start;
    uint8_t *colors = add_chunk(&at, "PLTE", 3 * levels);
    uint8_t *alphas = add_chunk(&at, "tRNS", levels);
    for (int i = 0; i < 3 * levels; i++)
        colors[i] = (uint8_t)(i / 3 * UINT8_MAX / (levels - 1));
    for (int level = 0; level < levels; level++)
        alphas[level] = level == transparent ? 0 : UINT8_MAX;
    return 0;
}

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "media/stills/chunks.h"

#include <libavutil/intreadwrite.h>
#include <libexif/exif-data.h>
#include <string.h>

const uint8_t *png_chunk(const uint8_t *bytes, size_t size, const char *name, size_t least,
                         size_t *length)
{
    /* A chunk is its data's length, a name, the data and a checksum. */
    enum { FIRST_CHUNK = 8, NAME_AT = 4, DATA_AT = 8, OVERHEAD = 12 };
    for (size_t at = FIRST_CHUNK; at + OVERHEAD <= size;) {
        const size_t own = AV_RB32(bytes + at);
        if (own > size - at - OVERHEAD)
            break;
        if (own >= least && memcmp(bytes + at + NAME_AT, name, 4) == 0) {
            if (length)
                *length = own;
            return bytes + at + DATA_AT;
        }
        at += OVERHEAD + own;
    }
    return NULL;
}

bool png_is_plain(const uint8_t *bytes, size_t size)
{
    enum { DEPTH_AT = 8 };
    const uint8_t *header = png_chunk(bytes, size, "IHDR", DEPTH_AT + 1, NULL);
    return header && header[DEPTH_AT] >= 8 && !png_chunk(bytes, size, "tRNS", 0, NULL) &&
           !png_chunk(bytes, size, "iCCP", 0, NULL);
}

/* 0 if it has none. libexif wants the header that EXIF data has in a JPEG. */
static int exif_orientation(const uint8_t *bytes, size_t size)
{
    enum { HEADER_BYTES = 6, MOST_BYTES = 65535 };
    uint8_t block[MOST_BYTES] = "Exif\0";
    size = size < MOST_BYTES - HEADER_BYTES ? size : MOST_BYTES - HEADER_BYTES;
    memcpy(block + HEADER_BYTES, bytes, size);
    ExifData *exif = exif_data_new_from_data(block, HEADER_BYTES + size);
    if (!exif)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int orientation =
        entry && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 0;
    exif_data_unref(exif);
    return orientation;
}

void png_add_tags(const uint8_t *bytes, size_t size, struct tags *tags)
{
    const uint8_t *color = png_chunk(bytes, size, "cICP", 4, NULL);
    if (color) { /* which outranks a profile */
        tags->profile = NULL;
        tags->primaries = color[0];
        tags->transfer = color[1];
    }
    size_t length = 0;
    const uint8_t *exif = png_chunk(bytes, size, "eXIf", 1, &length);
    if (exif && tags->orientation <= 1)
        tags->orientation = exif_orientation(exif, length);
}

/* What is in the first box of this name, among the boxes in `bytes`. NULL if there is none.
 * `size` becomes the size of that. */
static const uint8_t *heif_box(const uint8_t *bytes, size_t *size, const char *name)
{
    enum { NAME_AT = 4, HEADER_BYTES = 8 };
    for (size_t at = 0; bytes && at + HEADER_BYTES <= *size;) {
        const size_t length = AV_RB32(bytes + at);
        if (length < HEADER_BYTES || length > *size - at)
            break;
        if (memcmp(bytes + at + NAME_AT, name, 4) == 0) {
            *size = length - HEADER_BYTES;
            return bytes + at + HEADER_BYTES;
        }
        at += length;
    }
    return NULL;
}

/* The same for a box that starts with a version and flags. */
static const uint8_t *heif_full_box(const uint8_t *bytes, size_t *size, const char *name)
{
    enum { VERSION_BYTES = 4 };
    const uint8_t *box = heif_box(bytes, size, name);
    if (!box || *size < VERSION_BYTES)
        return NULL;
    *size -= VERSION_BYTES;
    return box + VERSION_BYTES;
}

void heif_add_tags(const uint8_t *bytes, size_t size, struct tags *tags)
{
    const uint8_t *meta = heif_full_box(bytes, &size, "meta");
    size_t references_size = size;
    const uint8_t *references = heif_full_box(meta, &references_size, "iref");
    tags->is_premultiplied = heif_box(references, &references_size, "prem");

    /* Writers list the main picture's properties before those of its thumbnails and maps. */
    const uint8_t *properties = heif_box(heif_box(meta, &size, "iprp"), &size, "ipco");
    size_t depths_size = size;
    const uint8_t *channel_count = heif_full_box(properties, &depths_size, "pixi");
    tags->may_be_grey = channel_count && depths_size > 0 && *channel_count == 1;
    const uint8_t *color = heif_box(properties, &size, "colr");
    if (color && size >= 8 && memcmp(color, "nclx", 4) == 0) {
        tags->primaries = AV_RB16(color + 4);
        tags->transfer = AV_RB16(color + 6);
    }
}

/* Of the palette that these flags announce. */
static size_t gif_palette_bytes(int flags)
{
    return flags & 0x80 ? 3 << ((flags & 7) + 1) : 0;
}

/* Some writers leave out the last byte, so any end between two blocks will do. */
bool gif_is_whole(const uint8_t *bytes, size_t size)
{
    enum { SCREEN_FLAGS_AT = 10, HEADER_BYTES = 13, IMAGE_FLAGS_AT = 9, IMAGE_HEADER_BYTES = 11 };
    enum { IMAGE = ',', EXTENSION = '!', EXTENSION_HEADER_BYTES = 2 };
    if (size < HEADER_BYTES)
        return false;
    size_t at = HEADER_BYTES + gif_palette_bytes(bytes[SCREEN_FLAGS_AT]);
    while (at < size && (bytes[at] == IMAGE || bytes[at] == EXTENSION)) {
        if (bytes[at] == EXTENSION)
            at += EXTENSION_HEADER_BYTES;
        else if (at + IMAGE_FLAGS_AT < size)
            at += IMAGE_HEADER_BYTES + gif_palette_bytes(bytes[at + IMAGE_FLAGS_AT]);
        else
            return false;
        /* Then come pieces that start with their length, up to an empty one. */
        while (at < size && bytes[at])
            at += 1 + bytes[at];
        at++;
    }
    return at <= size;
}

bool qoi_is_whole(const uint8_t *bytes, size_t size)
{
    enum { HEADER_BYTES = 14 };
    static const uint8_t end[8] = {[7] = 1};
    return size > HEADER_BYTES &&
           memmem(bytes + HEADER_BYTES, size - HEADER_BYTES, end, sizeof(end));
}

bool sun_raster_is_whole(const uint8_t *bytes, size_t size)
{
    enum { PIXEL_BYTES_AT = 16, PALETTE_BYTES_AT = 28, HEADER_BYTES = 32 };
    return size >= HEADER_BYTES &&
           size - HEADER_BYTES >=
               (uint64_t)AV_RB32(bytes + PIXEL_BYTES_AT) + AV_RB32(bytes + PALETTE_BYTES_AT);
}

enum {
    JPEG_MARK = 0xFF,
    JPEG_FIRST_MARKER = 0xC0, /* a mark before any lower byte is part of the pixels */
    JPEG_FIRST_RESTART = 0xD0,
    JPEG_START = 0xD8,
    JPEG_END = 0xD9,
    JPEG_APP1 = 0xE1,
    JPEG_APP2 = 0xE2,
};

/* As CIPA's Multi-Picture Format does, and Google's container in XMP. */
static bool announces_more_images(int marker, const uint8_t *data, size_t length)
{
    static const char container[] = "ns.google.com/photos";
    return (marker == JPEG_APP2 && length >= 4 && memcmp(data, "MPF", 4) == 0) ||
           (marker == JPEG_APP1 && memmem(data, length, container, strlen(container)));
}

/* What follows the first image's last marker, or NULL. Segments are skipped whole, since they may
 * hold a thumbnail. */
static const uint8_t *jpeg_end(const uint8_t *at, const uint8_t *end, bool *has_parts)
{
    while ((at = memchr(at, JPEG_MARK, end - at)) && ++at < end) {
        const int marker = *at;
        if (marker == JPEG_END)
            return at + 1;
        const bool stands_alone = marker < JPEG_FIRST_MARKER || marker == JPEG_MARK ||
                                  (marker >= JPEG_FIRST_RESTART && marker <= JPEG_START);
        if (stands_alone)
            continue;
        const ptrdiff_t length = end - at > 2 ? AV_RB16(at + 1) : 0; /* with its own two bytes */
        if (length < 2 || length >= end - at)
            break;
        *has_parts |= announces_more_images(marker, at + 3, length - 2);
        at += 1 + length;
    }
    return NULL;
}

bool jpeg_is_whole(const uint8_t *bytes, size_t size)
{
    bool has_parts = false;
    return jpeg_end(bytes, bytes + size, &has_parts);
}

bool jpeg_is_stream(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = bytes + size;
    bool has_parts = false;
    const uint8_t *next = jpeg_end(bytes, end, &has_parts);
    if (!next || has_parts)
        return false;
    /* Cameras pad their frames, and servers end them with a new line. */
    while (next < end && (*next == 0 || *next == '\r' || *next == '\n'))
        next++;
    while (end - next > 1 && next[0] == JPEG_MARK && next[1] == JPEG_MARK)
        next++;
    return end - next > 1 && next[0] == JPEG_MARK && next[1] == JPEG_START;
}

#include "media/stills/file.h"

#include "base/text.h"
#include "media/stills/chunks.h"
#include "media/video/address.h"
#include "media/video/errors.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>

/* A server that is silent for this long has failed. */
#define DOWNLOAD_MICROSECONDS "10000000"

static int read_bytes(struct image_file *file, AVIOContext *io, size_t size)
{
    uint8_t *bytes = av_malloc(size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (!bytes)
        return AVERROR(ENOMEM);
    file->bytes = file->owned = bytes;
    file->size = size;
    memset(bytes + size, 0, AV_INPUT_BUFFER_PADDING_SIZE);
    const int count = size ? avio_read(io, bytes, (int)size) : 0;
    return count >= 0 && (size_t)count < size ? AVERROR_EOF : count;
}

static ph_status read_up_to(struct image_file *file, const char *name, size_t most, bool needs_all)
{
    AVIOContext *io = NULL;
    AVDictionary *options = NULL;
    *file = (struct image_file){.name = name};
    av_dict_set(&options, "rw_timeout", DOWNLOAD_MICROSECONDS, 0);
    int result = avio_open2(&io, strstr(name, "://") ? name : address_of(name).text, AVIO_FLAG_READ,
                            NULL, &options);
    av_dict_free(&options);
    if (result >= 0) {
        const int64_t known = avio_size(io);
        const size_t size = FFMAX(known, 0);
        result =
            needs_all && size > most ? AVERROR(EFBIG) : read_bytes(file, io, FFMIN(size, most));
    }
    avio_closep(&io);
    return read_status(result, name);
}

ph_status image_file_read_start(struct image_file *file, const char *name, size_t most)
{
    return read_up_to(file, name, most, false);
}

ph_status image_file_read(struct image_file *file, const char *name)
{
    return read_up_to(file, name, MAX_IMAGE_BYTES, true);
}

void image_file_free(struct image_file *file)
{
    av_free(file->owned);
    *file = (struct image_file){0};
}

static bool has_at(const struct image_file *file, size_t at, const char *text, size_t length)
{
    return at + length <= file->size && memcmp(file->bytes + at, text, length) == 0;
}

/* Those of which FFmpeg does not recognise every variant. */
static enum AVCodecID format_by_signature(const struct image_file *file)
{
    static const struct {
        enum AVCodecID format;
        int at, length;
        const char *text;
    } signatures[] = {
        {AV_CODEC_ID_PNG, 0, 4, "\x89PNG"},
        {AV_CODEC_ID_JPEGLS, 0, 4, "\xff\xd8\xff\xf7"},
        {AV_CODEC_ID_MJPEG, 0, 3, "\xff\xd8\xff"},
        {AV_CODEC_ID_GIF, 0, 4, "GIF8"},
        {AV_CODEC_ID_TIFF, 0, 4, "II*\0"},
        {AV_CODEC_ID_TIFF, 0, 4, "MM\0*"},
        {AV_CODEC_ID_TIFF, 0, 4, "II+\0"},
        {AV_CODEC_ID_TIFF, 0, 4, "MM\0+"},
        {AV_CODEC_ID_WEBP, 8, 7, "WEBPVP8"},
        {FORMAT_HEIF, 4, 8, "ftypavif"},
        {FORMAT_HEIF, 4, 7, "ftyphei"},
        {FORMAT_HEIF, 4, 8, "ftypmif1"},
        {AV_CODEC_ID_PGM, 0, 3, "P5 "},
        {AV_CODEC_ID_PPM, 0, 3, "P6 "},
        {AV_CODEC_ID_PAM, 0, 3, "P7\n"},
        {AV_CODEC_ID_SVG, 0, 4, "<svg"},
    };
    for (int i = 0; i < COUNT_OF(signatures); i++)
        if (has_at(file, signatures[i].at, signatures[i].text, signatures[i].length))
            return signatures[i].format;
    return AV_CODEC_ID_NONE;
}

/* FFmpeg names the reader of each image format after its codec, as in "bmp_pipe". */
static enum AVCodecID format_read_by(const AVInputFormat *reader)
{
    char name[32];
    if (!ends_with(reader->name, "_pipe") && !ends_with(reader->name, "_pix"))
        return AV_CODEC_ID_NONE;
    av_strlcpy(name, reader->name, sizeof(name));
    if (ends_with(name, "_pipe"))
        *strrchr(name, '_') = '\0';
    const AVCodecDescriptor *codec =
        avcodec_descriptor_get_by_name(same(name, "j2k") ? "jpeg2000" : name);
    return codec ? codec->id : AV_CODEC_ID_NONE;
}

static enum AVCodecID format_by_ending(const char *name)
{
    const char *ending = strrchr(name, '.');
    const enum AVCodecID format = av_guess_codec(av_guess_format("image2", NULL, NULL), NULL,
                                                 ending ? ending : "", NULL, AVMEDIA_TYPE_VIDEO);
    /* That is its answer to any ending that it does not know. */
    return format == AV_CODEC_ID_MJPEG ? AV_CODEC_ID_NONE : format;
}

enum AVCodecID image_file_format(const struct image_file *file)
{
    enum { PROBED_BYTES = 2048 };
    const enum AVCodecID format = format_by_signature(file);
    if (format != AV_CODEC_ID_NONE)
        return format;
    const AVProbeData start = {"", (uint8_t *)file->bytes, (int)FFMIN(file->size, PROBED_BYTES),
                               NULL};
    int least_score = AVPROBE_SCORE_RETRY - 1;
    const AVInputFormat *reader = av_probe_input_format2(&start, true, &least_score);
    return reader ? format_read_by(reader) : format_by_ending(file->name);
}

/* Where the first image ends, for the formats that FFmpeg can split. */
static size_t first_image_size(const struct image_file *file, enum AVCodecID format)
{
    AVCodecParserContext *parser = av_parser_init(format);
    AVCodecContext *codec = avcodec_alloc_context3(NULL);
    uint8_t *image = NULL;
    int size = 0;
    if (parser && codec) {
        codec->codec_id = format;
        av_parser_parse2(parser, codec, &image, &size, file->bytes, (int)file->size, AV_NOPTS_VALUE,
                         AV_NOPTS_VALUE, 0);
    }
    av_parser_close(parser);
    avcodec_free_context(&codec);
    return size > 0 ? (size_t)size : file->size;
}

bool image_file_is_animated_png(const struct image_file *file)
{
    const uint8_t *frame_count = format_by_signature(file) == AV_CODEC_ID_PNG
                                     ? png_chunk(file->bytes, file->size, "acTL", 4, NULL)
                                     : NULL;
    return frame_count && AV_RB32(frame_count) > 1;
}

bool image_file_is_video(const struct image_file *file, enum AVCodecID format)
{
    if (format == AV_CODEC_ID_MJPEG)
        return jpeg_is_stream(file->bytes, file->size);
    if (image_file_is_animated_png(file))
        return true;
    /* These have pages of their own, and their parsers split those. */
    if (format == AV_CODEC_ID_GIF || format == FORMAT_HEIF)
        return false;
    return has_at(file, first_image_size(file, format), (const char *)file->bytes, 2);
}

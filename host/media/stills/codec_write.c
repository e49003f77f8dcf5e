#include "media/stills/codec_write.h"

#include "media/stills/layouts.h"
#include "media/video/errors.h"
#include "media/video/frames.h"
#include "media/video/versions.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>

/* FFmpeg's floats are in planes of green, blue, red and alpha. */
static void scatter_floats(const struct picture *picture, AVFrame *frame)
{
    for (int channel = 0; channel < picture->channels; channel++) {
        const int plane = picture->channels == 1 ? 0 : (const int[]){2, 0, 1, 3}[channel];
        for (int y = 0; y < picture->height; y++) {
            const float *from = picture_row(picture, y);
            float *to = (float *)(frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane]);
            for (int x = 0; x < picture->width; x++)
                to[x] = from[x * picture->channels + channel];
        }
    }
}

static void set_options(AVCodecContext *codec, const struct still_format *format, int quality)
{
    if (format->options)
        av_set_options_string(codec->priv_data, format->options, "=", ":");
    if (codec->codec_id == AV_CODEC_ID_JPEGXL) {
        /* As libjxl's own tools do, near enough: 100 is lossless, and 90 is a distance of 1. */
        av_opt_set_double(codec->priv_data, "distance", quality ? (100 - quality) * 0.1 : 0, 0);
        codec->color_primaries = AVCOL_PRI_BT709;
        codec->color_trc = AVCOL_TRC_IEC61966_2_1;
        codec->color_range = AVCOL_RANGE_JPEG;
    }
    /* Each level halves the picture, and none may be left without pixels. */
    if (codec->codec_id == AV_CODEC_ID_JPEG2000)
        av_opt_set_int(codec->priv_data, "numresolution",
                       FFMIN(6, av_log2(FFMIN(codec->width, codec->height)) + 1), 0);
}

/* FFmpeg writes BMP's oldest header, under which other programs take alpha for padding. Version 4
 * says which bits are which. */
static int declare_bmp_alpha(AVPacket *packet)
{
    enum { SIZE_AT = 2, OFFSET_AT = 10, HEADER_AT = 14, COMPRESSION_AT = 30, OLD_END = 54 };
    enum { NEW_END = 122, BIT_FIELDS = 3 };
    const uint32_t fields[] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000, MKBETAG('s', 'R', 'G', 'B')};
    const int result = av_grow_packet(packet, NEW_END - OLD_END);
    if (result < 0)
        return result;
    uint8_t *file = packet->data;
    memmove(file + NEW_END, file + OLD_END, packet->size - NEW_END);
    memset(file + OLD_END, 0, NEW_END - OLD_END);
    for (size_t i = 0; i < sizeof(fields) / sizeof(*fields); i++)
        AV_WL32(file + OLD_END + i * sizeof(*fields), fields[i]);
    AV_WL32(file + SIZE_AT, packet->size);
    AV_WL32(file + OFFSET_AT, NEW_END);
    AV_WL32(file + HEADER_AT, NEW_END - HEADER_AT);
    AV_WL32(file + COMPRESSION_AT, BIT_FIELDS);
    return 0;
}

static int encode(AVCodecContext *codec, struct picture picture, AVPacket *packet)
{
    AVFrame *frame = new_frame(codec->pix_fmt, picture.width, picture.height);
    if (!frame)
        return AVERROR(ENOMEM);
    if (layout_is_upside_down(codec->codec_id, true))
        picture_flip(&picture);
    const AVFrame view = layout_view(&picture);
    int result = avcodec_open2(codec, NULL, NULL);
    if (picture.sample == SAMPLE_F32)
        scatter_floats(&picture, frame);
    else if (!layout_convert(&view, frame))
        result = AVERROR(EINVAL);
    if (result >= 0)
        result = avcodec_send_frame(codec, frame);
    if (result >= 0)
        result = avcodec_send_frame(codec, NULL);
    av_frame_free(&frame);
    if (result >= 0)
        result = avcodec_receive_packet(codec, packet);
    const bool is_bmp_with_alpha = codec->codec_id == AV_CODEC_ID_BMP && picture.channels == 4;
    return result >= 0 && is_bmp_with_alpha ? declare_bmp_alpha(packet) : result;
}

ph_status codec_encode(const struct picture *picture, const struct still_format *format,
                       int quality, const char *name, AVPacket *packet)
{
    const AVCodec *encoder = avcodec_find_encoder_by_name(format->encoder);
    if (!encoder)
        return INVALID("%s: this FFmpeg has no encoder \"%s\"; use .png, .tif or .exr", name,
                       format->encoder);
    AVCodecContext *codec = avcodec_alloc_context3(encoder);
    if (!codec)
        return error_out_of_memory();
    const enum AVPixelFormat own = layout_of_picture(picture);
    const enum AVPixelFormat *taken = encoder_pixel_formats(encoder);
    codec->pix_fmt = taken ? avcodec_find_best_pix_fmt_of_list(taken, own, true, NULL) : own;
    codec->width = picture->width;
    codec->height = picture->height;
    codec->time_base = (AVRational){1, 1};
    set_options(codec, format, quality);
    const int result = encode(codec, *picture, packet);
    avcodec_free_context(&codec);
    if (result == AVERROR(ENOMEM))
        return error_out_of_memory();
    return result >= 0 ? PH_OK
                       : INVALID("%s: this format cannot hold %dx%d pixels; use .png", name,
                                 picture->width, picture->height);
}

#include "media/video/encoder.h"

#include "base/text.h"
#include "media/video/errors.h"
#include "media/video/staging.h"
#include "media/video/versions.h"
#include "media/video/yuv.h"

#include <math.h>

enum { USUAL_QUALITY = 90, LEAST_TICKS_A_SECOND = 90000, LARGEST_16_BIT = 65535, HAP_BLOCK = 4 };
/* GIF counts hundredths of a second, and browsers slow a frame down that lasts only one. */
enum { GIF_TICKS_A_SECOND = 100, FASTEST_GIF = 50 };

static bool takes(const AVCodec *codec, enum AVPixelFormat format)
{
    const enum AVPixelFormat *at = encoder_pixel_formats(codec);
    while (at && *at != AV_PIX_FMT_NONE && *at != format)
        at++;
    return !at || *at == format;
}

static enum AVPixelFormat choose_pixels(const struct video_format *format,
                                        const struct media_frame *first)
{
    const struct codec_kind *kind = format->codec;
    const ph_frame *pixels = &first->pixels;
    const char *const *names = is_grey_result(pixels) && kind->grey[0] ? kind->grey
                               : format->keeps_alpha                   ? kind->alpha
                                                                       : kind->color;
    /* Many players show no H.264 of 10 bits, so that is only for a source that had them. */
    const bool is_deep = media_is_deep(pixels->format) && names[1] &&
                         takes(format->encoder, av_get_pix_fmt(names[1])) &&
                         (first->look.is_deep || format->encoder->id != AV_CODEC_ID_H264);
    const enum AVPixelFormat usual = av_get_pix_fmt(names[is_deep]);
    if (kind->odd_is_444 && (pixels->width % 2 || pixels->height % 2) && !has_alpha(usual))
        return depth_of(usual) > 8 ? AV_PIX_FMT_YUV444P10 : AV_PIX_FMT_YUV444P;
    return usual;
}

/* MPEG-2 can only say that the whole picture is 4:3 or 16:9. */
static bool can_state_aspect(const struct video_format *format, double picture_aspect)
{
    if (format->encoder->id != AV_CODEC_ID_MPEG2VIDEO)
        return !format->container->has_square_pixels && format->encoder->id != AV_CODEC_ID_HAP;
    return fabs(picture_aspect * 3 / 4 - 1) < 0.01 || fabs(picture_aspect * 9 / 16 - 1) < 0.01;
}

struct coded_size {
    int width, height;
    double pixel_aspect;
};

static struct coded_size choose_size(const struct video_format *format,
                                     const struct media_frame *first)
{
    struct coded_size size = {first->pixels.width, first->pixels.height,
                              first->look.pixel_aspect > 0 ? first->look.pixel_aspect : 1};
    if (!can_state_aspect(format, size.pixel_aspect * size.width / size.height)) {
        size.width = (int)fmax(round(size.width * size.pixel_aspect), 1);
        size.pixel_aspect = 1;
    }
    if (format->encoder->id == AV_CODEC_ID_HAP) {
        size.width = FFALIGN(size.width, HAP_BLOCK);
        size.height = FFALIGN(size.height, HAP_BLOCK);
    }
    return size;
}

/* WMV 8 has no odd widths, and its forerunner has. */
static const AVCodec *encoder_for(const struct video_format *format, int width)
{
    const AVCodec *forerunner = avcodec_find_encoder(AV_CODEC_ID_MSMPEG4V3);
    return format->encoder->id == AV_CODEC_ID_WMV2 && width % 2 && forerunner ? forerunner
                                                                              : format->encoder;
}

static void set_color(AVCodecContext *context, const struct media_look *look)
{
    if (!is_yuv(context->pix_fmt))
        return;
    const bool is_jpeg = without_range(context->pix_fmt) != context->pix_fmt;
    if (!takes(context->codec, context->pix_fmt))
        context->pix_fmt = without_range(context->pix_fmt);
    context->color_range = is_jpeg ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    /* The one that is right in a player even where tags are not kept, or not read. */
    context->colorspace = usual_matrix(context->codec_id, context->width, context->height);
    context->color_primaries =
        look->primaries > AVCOL_PRI_RESERVED ? look->primaries : AVCOL_PRI_BT709;
    context->color_trc = look->transfer > AVCOL_TRC_RESERVED ? look->transfer : AVCOL_TRC_BT709;
}

bool has_fixed_rate(const struct video_format *format, struct media_rate rate)
{
    const enum AVCodecID id = format->encoder->id;
    return format->container->has_fixed_rate || id == AV_CODEC_ID_MPEG2VIDEO ||
           id == AV_CODEC_ID_MPEG4 ||
           (id == AV_CODEC_ID_GIF && rate.frames >= FASTEST_GIF * rate.seconds);
}

static void set_clock(AVCodecContext *context, const struct video_format *format,
                      struct media_rate given)
{
    const AVRational *allowed = encoder_frame_rates(context->codec);
    const bool is_gif = context->codec_id == AV_CODEC_ID_GIF;
    AVRational rate;
    av_reduce(&rate.num, &rate.den, given.frames, given.seconds, LARGEST_16_BIT);
    if (allowed)
        rate = allowed[av_find_nearest_q_idx(rate, allowed)];
    if (is_gif && av_q2d(rate) > FASTEST_GIF)
        rate = (AVRational){FASTEST_GIF, 1};
    /* Fine enough for a rate that varies, and a whole number a frame for a steady one. */
    const int ticks = (LEAST_TICKS_A_SECOND + rate.num - 1) / rate.num * rate.num;
    context->framerate = rate;
    context->time_base = has_fixed_rate(format, given)
                             ? av_inv_q(rate)
                             : (AVRational){1, is_gif ? GIF_TICKS_A_SECOND : ticks};
}

static void set_quality(AVCodecContext *context, const struct quality_scale *scale, int quality,
                        AVDictionary **options)
{
    quality = quality ? quality : USUAL_QUALITY;
    const bool is_lower = quality < USUAL_QUALITY;
    const double share = (double)(quality - USUAL_QUALITY) / ((is_lower ? 1 : 100) - USUAL_QUALITY);
    const double value =
        scale->usual + share * ((is_lower ? scale->worst : scale->best) - scale->usual);
    if (same(scale->option, "global_quality")) {
        context->flags |= AV_CODEC_FLAG_QSCALE;
        context->global_quality = (int)lround(value * FF_QP2LAMBDA);
    } else {
        context->bit_rate = 0;
        av_dict_set_int(options, scale->option, lround(value), 0);
    }
}

static int open_codec(AVCodecContext *context, const struct video_format *format, int quality)
{
    AVDictionary *options = NULL;
    av_dict_parse_string(&options, format->codec->options, "=", " ", 0);
    if (format->codec->quality.option)
        set_quality(context, &format->codec->quality, quality, &options);
    if (context->codec_id == AV_CODEC_ID_HAP)
        av_dict_set(&options, "format", format->keeps_alpha ? "hap_alpha" : "hap_q", 0);
    if (context->codec_id == AV_CODEC_ID_PRORES)
        av_dict_set(&options, "profile", context->pix_fmt == AV_PIX_FMT_YUV422P10 ? "hq" : "4444",
                    0);
    /* With a finer quantizer, it leaves blotches at edges from black to white. */
    if (context->codec_id == AV_CODEC_ID_MSMPEG4V3)
        av_dict_set(&options, "qmin", "3", 0);
    /* Without stamps, frames that are stored out of order would be shown late. */
    if (format->container->has_unstamped_sound)
        context->max_b_frames = 0;
    /* Apple's players know HEVC only by this tag. */
    if (context->codec_id == AV_CODEC_ID_HEVC && has_word("mp4 mov", format->container->muxer))
        context->codec_tag = MKTAG('h', 'v', 'c', '1');
    const int result = avcodec_open2(context, context->codec, &options);
    av_dict_free(&options);
    return result;
}

ph_status encoder_open(const struct media_video *video, const struct video_format *format,
                       const struct media_frame *first, bool wants_global_header,
                       AVCodecContext **encoder)
{
    const struct coded_size size = choose_size(format, first);
    AVCodecContext *context = *encoder = avcodec_alloc_context3(encoder_for(format, size.width));
    if (!context)
        return error_out_of_memory();
    context->pix_fmt = choose_pixels(format, first);
    context->field_order = AV_FIELD_PROGRESSIVE;
    context->thread_count = 0;
    context->flags |= wants_global_header ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
    context->width = size.width;
    context->height = size.height;
    context->sample_aspect_ratio = av_d2q(size.pixel_aspect, UINT8_MAX);
    set_color(context, &first->look);
    set_clock(context, format, video->rate);
    const int result = open_codec(context, format, video->quality);
    if (result < 0 && result != AVERROR(ENOMEM))
        return INVALID("%s: %s cannot encode %dx%d pixels; try .mp4 or .mkv, or another --codec",
                       video->name, format->codec->name, context->width, context->height);
    return ffmpeg_status(result, PH_ERROR_WRITE, video->name);
}

/* From a result's pixels to a codec's packets. */
#include "media/internal.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <math.h>

/* Fine enough for any frame rate, and for one that varies. */
enum { TICKS_PER_SECOND = 90000, HIGH_DEFINITION_ROWS = 720 };

static bool takes(const AVCodec *codec, enum AVPixelFormat format)
{
    if (codec->id == AV_CODEC_ID_WRAPPED_AVFRAME) /* for .y4m, which has no codec */
        return format == AV_PIX_FMT_YUV420P;
    for (const enum AVPixelFormat *at = codec->pix_fmts; at && *at != AV_PIX_FMT_NONE; at++)
        if (*at == format)
            return true;
    return false;
}

/* What the frame is given to FFmpeg as. Floats stay floats only for a codec that stores them. */
static enum AVPixelFormat staged_format(const AVCodec *codec, ph_format format)
{
    switch (format) {
    case PH_FORMAT_R8: return AV_PIX_FMT_GRAY8;
    case PH_FORMAT_R16: return AV_PIX_FMT_GRAY16;
    case PH_FORMAT_R32F:
        return takes(codec, AV_PIX_FMT_GRAYF32) ? AV_PIX_FMT_GRAYF32 : AV_PIX_FMT_GRAY16;
    case PH_FORMAT_RGBA8: return AV_PIX_FMT_RGBA;
    case PH_FORMAT_RGBA16: return AV_PIX_FMT_RGBA64;
    default: return takes(codec, AV_PIX_FMT_GBRAPF32) ? AV_PIX_FMT_GBRAPF32 : AV_PIX_FMT_RGBA64;
    }
}

/* Players expect 4:2:0, which cannot hold an odd size. */
static enum AVPixelFormat coded_format(const AVCodec *codec, const ph_frame *frame, bool is_video)
{
    const bool is_even = frame->width % 2 == 0 && frame->height % 2 == 0;
    const enum AVPixelFormat staged = staged_format(codec, frame->format);
    if (is_video && !is_even && takes(codec, AV_PIX_FMT_YUV444P))
        return AV_PIX_FMT_YUV444P;
    if (is_video && takes(codec, AV_PIX_FMT_YUV420P))
        return AV_PIX_FMT_YUV420P;
    if (codec->id == AV_CODEC_ID_MJPEG)
        return AV_PIX_FMT_YUVJ444P;
    if (codec->id == AV_CODEC_ID_GIF)
        return AV_PIX_FMT_RGB8;
    return codec->pix_fmts ? avcodec_find_best_pix_fmt_of_list(codec->pix_fmts, staged, 1, NULL)
                           : staged;
}

static void set_quality(AVCodecContext *context)
{
    if (av_opt_set(context->priv_data, "crf", "18", 0) == 0) {
        av_opt_set(context->priv_data, "preset", "veryfast", 0);
        context->bit_rate = 0;
    } else if (context->codec_id == AV_CODEC_ID_WEBP) {
        av_opt_set(context->priv_data, "quality", "95", 0);
    } else {
        context->flags |= AV_CODEC_FLAG_QSCALE;
        context->global_quality = 2 * FF_QP2LAMBDA;
    }
}

ph_status encoder_open(struct encoder *encoder, enum AVCodecID id, const ph_frame *first,
                       struct media_rate rate, bool wants_global_header)
{
    const AVCodec *codec = avcodec_find_encoder(id);
    if (!codec)
        return INVALID("%s: this FFmpeg cannot encode %s", encoder->name, avcodec_get_name(id));
    AVCodecContext *context = encoder->codec = avcodec_alloc_context3(codec);
    encoder->packet = av_packet_alloc();
    if (!context || !encoder->packet)
        return error_out_of_memory();

    const bool is_video = rate.frames > 0;
    /* The rest keep to a fixed rate, and cannot say that they are anything but BT.601. */
    const bool is_modern =
        id == AV_CODEC_ID_H264 || id == AV_CODEC_ID_HEVC || id == AV_CODEC_ID_VP9;
    context->width = first->width;
    context->height = first->height;
    context->pix_fmt = coded_format(codec, first, is_video);
    context->framerate = is_video ? (AVRational){rate.frames, rate.seconds} : (AVRational){1, 1};
    context->time_base =
        is_modern ? (AVRational){1, TICKS_PER_SECOND} : av_inv_q(context->framerate);
    context->thread_count = is_video ? 0 : 1;
    context->flags |= wants_global_header ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
    if (is_video && !(av_pix_fmt_desc_get(context->pix_fmt)->flags & AV_PIX_FMT_FLAG_RGB))
        context->colorspace = is_modern && first->height >= HIGH_DEFINITION_ROWS
                                  ? AVCOL_SPC_BT709
                                  : AVCOL_SPC_SMPTE170M;
    if (context->priv_data && codec->priv_class)
        set_quality(context);
    const int result = avcodec_open2(context, codec, NULL);
    if (result < 0 && result != AVERROR(ENOMEM))
        return INVALID("%s: %s cannot encode %dx%d pixels%s", encoder->name, avcodec_get_name(id),
                       first->width, first->height,
                       is_video ? " at this rate; try .mp4 or .mkv" : "; try .png");
    return ffmpeg_status(result, PH_ERROR_WRITE, encoder->name);
}

/* By hand, since FFmpeg's floats come in planes and its way to 16 bits goes through YUV. */
static void stage_floats(const ph_frame *frame, AVFrame *staged)
{
    const int count = frame->width * (frame->format == PH_FORMAT_R32F ? 1 : 4);
    for (ptrdiff_t y = 0; y < frame->height; y++) {
        const float *row =
            (const float *)((const uint8_t *)frame->planes[0] + y * frame->strides[0]);
        for (int i = 0; i < count; i++) {
            const int plane = staged->format == AV_PIX_FMT_GBRAPF32 ? plane_of_channel(i % 4) : 0;
            uint8_t *to = staged->data[plane] + y * staged->linesize[plane];
            if (staged->format == AV_PIX_FMT_GBRAPF32)
                ((float *)to)[i / 4] = row[i];
            else if (staged->format == AV_PIX_FMT_GRAYF32)
                ((float *)to)[i] = row[i];
            else
                ((uint16_t *)to)[i] = (uint16_t)lrintf(fminf(fmaxf(row[i], 0), 1) * UINT16_MAX);
        }
    }
}

/* A frame of another size than the first is scaled to it. */
static int convert(struct encoder *encoder, const AVFrame *from, AVFrame *to)
{
    if (from->format == to->format && from->width == to->width && from->height == to->height)
        return av_frame_copy(to, from);
    struct SwsContext *scaler = encoder->scaler = sws_getCachedContext(
        encoder->scaler, from->width, from->height, from->format, to->width, to->height, to->format,
        SWS_BILINEAR | SWS_ACCURATE_RND, NULL, NULL, NULL);
    if (!scaler)
        return AVERROR(EINVAL);
    if (encoder->codec->colorspace == AVCOL_SPC_BT709)
        sws_setColorspaceDetails(scaler, sws_getCoefficients(SWS_CS_ITU709), 1,
                                 sws_getCoefficients(SWS_CS_ITU709), 0, 0, 1 << 16, 1 << 16);
    return sws_scale(scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height,
                     to->data, to->linesize);
}

ph_status encoder_send(struct encoder *encoder, const ph_frame *frame, int64_t timestamp)
{
    AVCodecContext *context = encoder->codec;
    if (!frame)
        return ffmpeg_status(avcodec_send_frame(context, NULL), PH_ERROR_WRITE, encoder->name);
    const AVFrame given = {.data = {frame->planes[0]},
                           .linesize = {(int)frame->strides[0]},
                           .width = frame->width,
                           .height = frame->height,
                           .format = staged_format(context->codec, frame->format)};
    const bool has_floats = frame->format == PH_FORMAT_R32F || frame->format == PH_FORMAT_RGBA32F;
    AVFrame *staged = has_floats ? new_frame(given.format, given.width, given.height) : NULL;
    AVFrame *coded = new_frame(context->pix_fmt, context->width, context->height);
    int result = AVERROR(ENOMEM);
    if (coded && (staged || !has_floats)) {
        if (staged)
            stage_floats(frame, staged);
        coded->pts = timestamp;
        coded->quality = context->global_quality;
        result = convert(encoder, staged ? staged : &given, coded);
    }
    if (result >= 0)
        result = avcodec_send_frame(context, coded);
    av_frame_free(&staged);
    av_frame_free(&coded);
    return ffmpeg_status(result, PH_ERROR_WRITE, encoder->name);
}

void encoder_close(struct encoder *encoder)
{
    sws_freeContext(encoder->scaler);
    av_packet_free(&encoder->packet);
    avcodec_free_context(&encoder->codec);
}

#include "media/video/versions.h"

#include <libavutil/avstring.h>

#define SINCE_6_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))
#define SINCE_7_0 (LIBAVCODEC_VERSION_MAJOR >= 61)
#define SINCE_7_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100))

#if SINCE_7_1
static const void *supported(const AVCodec *codec, enum AVCodecConfig kind)
{
    const void *list = NULL;
    return avcodec_get_supported_config(NULL, codec, kind, 0, &list, NULL) < 0 ? NULL : list;
}
#endif

const enum AVPixelFormat *encoder_pixel_formats(const AVCodec *codec)
{
#if SINCE_7_1
    return supported(codec, AV_CODEC_CONFIG_PIX_FORMAT);
#else
    return codec->pix_fmts;
#endif
}

const AVRational *encoder_frame_rates(const AVCodec *codec)
{
#if SINCE_7_1
    return supported(codec, AV_CODEC_CONFIG_FRAME_RATE);
#else
    return codec->supported_framerates;
#endif
}

bool frame_is_interlaced(const AVFrame *frame)
{
#if SINCE_6_1
    return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
    return frame->interlaced_frame;
#endif
}

int64_t frame_duration(const AVFrame *frame)
{
#if LIBAVCODEC_VERSION_MAJOR >= 60
    return frame->duration;
#else
    return frame->pkt_duration;
#endif
}

const int32_t *frame_display_matrix(const AVStream *stream, const AVFrame *frame)
{
    const AVFrameSideData *own = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (own)
        return (const int32_t *)own->data;
#if SINCE_6_1
    const AVPacketSideData *shared =
        av_packet_side_data_get(stream->codecpar->coded_side_data,
                                stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return shared ? (const int32_t *)shared->data : NULL;
#else
    return (const int32_t *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

void describe_picture_source(char *text, size_t size, const AVFrame *frame)
{
    snprintf(text, size, "buffer=video_size=%dx%d:pix_fmt=%d:time_base=1/1", frame->width,
             frame->height, frame->format);
    if (SINCE_7_0)
        av_strlcatf(text, size, ":colorspace=%d:range=%d", frame->colorspace, frame->color_range);
}

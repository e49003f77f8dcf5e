#include "media/stills/layouts.h"

#include <libavcodec/avcodec.h>
#include <libswscale/swscale.h>

enum AVPixelFormat layout_of_picture(const struct picture *picture)
{
    static const enum AVPixelFormat layouts[][4] = {
        [SAMPLE_U8] = {AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA},
        [SAMPLE_U16] = {AV_PIX_FMT_GRAY16, AV_PIX_FMT_YA16, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64},
        [SAMPLE_F32] = {AV_PIX_FMT_GRAYF32, AV_PIX_FMT_NONE, AV_PIX_FMT_GBRPF32,
                        AV_PIX_FMT_GBRAPF32},
    };
    return layouts[picture->sample][picture->channels - 1];
}

AVFrame layout_view(const struct picture *picture)
{
    return (AVFrame){.data = {picture->pixels},
                     .linesize = {(int)picture->stride},
                     .width = picture->width,
                     .height = picture->height,
                     .format = layout_of_picture(picture)};
}

bool layout_convert(const AVFrame *from, AVFrame *to)
{
    if (from->format == to->format)
        return av_frame_copy(to, from) >= 0;
    struct SwsContext *converter =
        sws_getContext(from->width, from->height, from->format, to->width, to->height, to->format,
                       SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, NULL, NULL, NULL);
    if (converter && from->color_range == AVCOL_RANGE_JPEG)
        sws_setColorspaceDetails(converter, sws_getCoefficients(from->colorspace), true,
                                 sws_getCoefficients(SWS_CS_DEFAULT), true, 0, 1 << 16, 1 << 16);
    const bool is_done =
        converter && sws_scale(converter, (const uint8_t *const *)from->data, from->linesize, 0,
                               from->height, to->data, to->linesize) >= 0;
    sws_freeContext(converter);
    return is_done;
}

bool layout_is_upside_down(int codec, bool is_encoder)
{
    const bool is_old = LIBAVCODEC_VERSION_MAJOR < 60;
    return (codec == AV_CODEC_ID_PFM && is_old) ||
           (codec == AV_CODEC_ID_PHM && (is_old || is_encoder));
}

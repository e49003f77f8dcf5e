#include "media/video/staging.h"

#include "media/video/palette.h"
#include "media/video/yuv.h"

#include <libswscale/swscale.h>
#include <math.h>

bool is_grey_result(const ph_frame *pixels)
{
    return pixels->format == PH_FORMAT_R8 || pixels->format == PH_FORMAT_R16 ||
           pixels->format == PH_FORMAT_R32F;
}

static const void *given_row(const ph_frame *pixels, int y)
{
    return (const uint8_t *)pixels->planes[0] + y * pixels->strides[0];
}

/* For rgba8. */
static bool is_opaque(const ph_frame *pixels)
{
    uint32_t common = UINT32_MAX;
    for (int y = 0; y < pixels->height; y++) {
        const uint32_t *row = given_row(pixels, y);
        for (int x = 0; x < pixels->width; x++)
            common &= row[x];
    }
    uint8_t channels[4];
    memcpy(channels, &common, sizeof(channels));
    return channels[3] == UINT8_MAX;
}

static void lay_bytes_over_black(const uint8_t *from, uint8_t *to, int width)
{
    for (int x = 0; x < width; x++, from += 4, to += 4) {
        for (int i = 0; i < 3; i++)
            to[i] = (uint8_t)((from[i] * from[3] + UINT8_MAX / 2U) / UINT8_MAX);
        to[3] = UINT8_MAX;
    }
}

static void lay_words_over_black(uint16_t *pixel, int width)
{
    for (int x = 0; x < width; x++, pixel += 4) {
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint16_t)(((uint32_t)pixel[i] * pixel[3] + UINT16_MAX / 2) / UINT16_MAX);
        pixel[3] = UINT16_MAX;
    }
}

static void load_words(ph_format format, const void *row, uint16_t *words, int count)
{
    if (format == PH_FORMAT_R16 || format == PH_FORMAT_RGBA16)
        memcpy(words, row, count * sizeof(*words));
    else if (format == PH_FORMAT_R8 || format == PH_FORMAT_RGBA8)
        for (int i = 0; i < count; i++)
            words[i] = ((const uint8_t *)row)[i] * (UINT16_MAX / UINT8_MAX);
    else
        for (int i = 0; i < count; i++)
            words[i] = (uint16_t)lrintf(fminf(fmaxf(((const float *)row)[i], 0), 1) * UINT16_MAX);
}

/* Keeps the high bytes, rounded. Left to swscale, they would be dithered or go by way of YUV. */
static void narrow_words(const uint16_t *words, uint8_t *bytes, int count)
{
    for (int i = 0; i < count; i++)
        bytes[i] = (uint8_t)((words[i] * UINT8_MAX + UINT16_MAX / 2) / UINT16_MAX);
}

/* A copy in grey or RGBA, of 16 bits if `is_wide` and else of 8. NULL if memory has run out. */
static AVFrame *copy_pixels(const ph_frame *pixels, bool is_wide, bool lays_over_black)
{
    const bool is_grey = is_grey_result(pixels);
    const int count = pixels->width * (is_grey ? 1 : 4);
    AVFrame *copy = new_frame(is_wide ? (is_grey ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_RGBA64)
                                      : (is_grey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGBA),
                              pixels->width, pixels->height);
    uint16_t *spare = av_malloc_array(count, sizeof(*spare));
    if (!spare) {
        av_frame_free(&copy);
        return NULL;
    }
    for (int y = 0; copy && y < pixels->height; y++) {
        if (pixels->format == PH_FORMAT_RGBA8 && !is_wide && lays_over_black) {
            lay_bytes_over_black(given_row(pixels, y), row_of(copy, 0, y), pixels->width);
            continue;
        }
        uint16_t *words = is_wide ? row_of(copy, 0, y) : spare;
        load_words(pixels->format, given_row(pixels, y), words, count);
        if (lays_over_black)
            lay_words_over_black(words, pixels->width);
        if (!is_wide)
            narrow_words(words, row_of(copy, 0, y), count);
    }
    av_free(spare);
    return copy;
}

static int convert(struct scaler *scaler, const AVFrame *given, AVFrame *coded)
{
    const bool is_indexed = coded->format == AV_PIX_FMT_PAL8;
    const bool is_deep_yuv = is_yuv(coded->format) && depth_of(coded->format) > 8;
    if (!is_indexed && !is_deep_yuv)
        return scale(scaler, given, coded);
    AVFrame *between = is_indexed ? new_frame(AV_PIX_FMT_RGBA, coded->width, coded->height)
                                  : new_frame(has_alpha(coded->format) ? AV_PIX_FMT_YUVA444P16
                                                                       : AV_PIX_FMT_YUV444P16,
                                              given->width, given->height);
    if (!between)
        return AVERROR(ENOMEM);
    int result = 0;
    if (is_indexed) {
        result = scale(scaler, given, between);
        result = result < 0 ? result : fit_palette(between, coded);
    } else {
        between->colorspace = coded->colorspace;
        rgba_to_yuv(given, between);
        result = scale(scaler, between, coded);
    }
    av_frame_free(&between);
    return result;
}

int stage_pixels(struct scaler *scaler, const ph_frame *pixels, bool keeps_alpha, AVFrame *coded)
{
    const bool is_wide = depth_of(coded->format) > 8;
    const bool lays_over_black = !keeps_alpha && !is_grey_result(pixels) &&
                                 (media_is_deep(pixels->format) || !is_opaque(pixels));
    /* The mean of each block is the chroma that loses least. */
    scaler->flags = SWS_AREA | SWS_ACCURATE_RND;
    /* swscale takes pixels in pairs, and would read past an odd row's end. */
    scaler->flags |= pixels->width % 2 ? SWS_FULL_CHR_H_INP : 0;
    if (!is_wide && !media_is_deep(pixels->format) && !lays_over_black) {
        const AVFrame given = {
            .data = {pixels->planes[0]},
            .linesize = {(int)pixels->strides[0]},
            .width = pixels->width,
            .height = pixels->height,
            .format = is_grey_result(pixels) ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGBA,
        };
        return convert(scaler, &given, coded);
    }
    AVFrame *copy = copy_pixels(pixels, is_wide, lays_over_black);
    const int result = copy ? convert(scaler, copy, coded) : AVERROR(ENOMEM);
    av_frame_free(&copy);
    return result;
}

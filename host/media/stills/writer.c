#include "media/stills/writer.h"

#include "base/error.h"
#include "base/file.h"
#include "base/os.h"
#include "media/stills/codec_write.h"
#include "media/stills/saver.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <string.h>

bool stills_can_write(const char *path)
{
    return still_format_of(path);
}

/* Borrows its pixels. */
static struct picture picture_of(const ph_frame *frame)
{
    const ph_format format = frame->format;
    const enum sample sample = format == PH_FORMAT_R8 || format == PH_FORMAT_RGBA8     ? SAMPLE_U8
                               : format == PH_FORMAT_R16 || format == PH_FORMAT_RGBA16 ? SAMPLE_U16
                               : format == PH_FORMAT_R32I                              ? SAMPLE_I32
                                                                                       : SAMPLE_F32;
    const bool is_color =
        format == PH_FORMAT_RGBA8 || format == PH_FORMAT_RGBA16 || format == PH_FORMAT_RGBA32F;
    const int channels = is_color ? 4 : format == PH_FORMAT_RG32F ? 2 : 1;
    return (struct picture){
        frame->width,      frame->height, channels, sample, (uint8_t *)frame->planes[0],
        frame->strides[0], NULL};
}

/* The shallowest that loses nothing, or else the deepest that there is. */
static enum sample sample_for(int holds, enum sample own, int channels)
{
    const bool has_16_bits = holds & HOLDS_16_BITS || (holds & HOLDS_16_BIT_GREY && channels == 1);
    if (!(holds & HOLDS_8_BITS) || (own == SAMPLE_F32 && holds & HOLDS_FLOATS))
        return SAMPLE_F32;
    return own != SAMPLE_U8 && has_16_bits ? SAMPLE_U16 : SAMPLE_U8;
}

/* Each label becomes the level of its number, so none may be past the format's last. */
static ph_status fit_labels(struct picture *picture, int holds, const char *path)
{
    int64_t least = 0;
    int64_t most = 0;
    for (int y = 0; y < picture->height; y++) {
        const int32_t *row = picture_row(picture, y);
        for (int x = 0; x < picture->width; x++) {
            least = MIN(least, row[x]);
            most = MAX(most, row[x]);
        }
    }
    const enum sample sample = sample_for(holds, SAMPLE_U16, 1);
    const int top = sample == SAMPLE_U8 ? UINT8_MAX : sample == SAMPLE_U16 ? UINT16_MAX : 1 << 24;
    const bool fits = most <= top && least >= (sample == SAMPLE_F32 ? -top : 0);
    if (!fits && holds & HOLDS_INTEGERS)
        return PH_OK;
    if (holds & HOLDS_ROUGHLY)
        return INVALID("%s: this format is lossy, and would change the labels; use .npy, .png or "
                       ".tif",
                       path);
    if (!fits)
        return INVALID("%s: the labels go from %lld to %lld, and this format holds 0 to %d; use "
                       ".npy or .tif",
                       path, (long long)least, (long long)most, top);
    TRY(picture_convert(picture, 1, SAMPLE_F32, ALPHA_AS_IT_IS));
    float *numbers = picture_row(picture, 0);
    for (ptrdiff_t i = 0; sample != SAMPLE_F32 && i < (ptrdiff_t)picture->width * picture->height;
         i++)
        numbers[i] /= (float)top;
    return picture_convert(picture, 1, sample, ALPHA_AS_IT_IS);
}

/* A vector's x and y become red and green, as other programs keep them. */
static ph_status fit_vectors(struct picture *picture, int holds, const char *path)
{
    if (!(holds & HOLDS_FLOATS))
        return INVALID("%s: this format cannot hold vectors, such as flow; use .npy, .exr or .tif",
                       path);
    struct picture next = {picture->width, picture->height, 3, .sample = SAMPLE_F32};
    TRY(picture_allocate(&next));
    for (int y = 0; y < picture->height; y++) {
        const float *from = picture_row(picture, y);
        float *to = picture_row(&next, y);
        for (int x = 0; x < picture->width; x++, from += 2, to += 3)
            memcpy(to, (const float[]){from[0], from[1], 0}, 3 * sizeof(float));
    }
    picture_replace(picture, &next);
    return PH_OK;
}

/* Sharpening and resampling overshoot a little, which is not worth a warning. */
static bool has_much_out_of_range(const struct picture *picture)
{
    const float margin = 0.1F;
    const int count = picture->width * picture->channels;
    int64_t outside = 0;
    for (int y = 0; y < picture->height; y++) {
        const float *row = picture_row(picture, y);
        for (int i = 0; i < count; i++)
            outside += !(fabsf(row[i] - 0.5F) <= 0.5F + margin);
    }
    return outside * 100 > (int64_t)count * picture->height;
}

static bool is_opaque(const struct picture *picture)
{
    for (int y = 0; y < picture->height; y++) {
        const void *row = picture_row(picture, y);
        for (int at = 3; at < picture->width * 4; at += 4)
            if (picture->sample == SAMPLE_U8    ? ((const uint8_t *)row)[at] != UINT8_MAX
                : picture->sample == SAMPLE_U16 ? ((const uint16_t *)row)[at] != UINT16_MAX
                                                : ((const float *)row)[at] < 1)
                return false;
    }
    return true;
}

/* Multiplying by alpha lays a picture over black. EXR's colours are stored so beside their alpha.
 */
static ph_status fit_layout(struct picture *picture, int holds, const char *path)
{
    const bool is_grey = !(holds & HOLDS_COLOR) || (picture->channels == 1 && holds & HOLDS_GREY);
    /* Lossy alpha might not come back quite opaque. */
    const bool keeps_alpha = picture->channels == 4 && holds & HOLDS_ALPHA &&
                             !(holds & HOLDS_ROUGHLY && is_opaque(picture));
    const int channels = is_grey ? 1 : keeps_alpha ? 4 : 3;
    return picture_convert(picture, channels, sample_for(holds, picture->sample, channels),
                           !keeps_alpha || has_ending(path, ".exr") ? ALPHA_MULTIPLY
                                                                    : ALPHA_AS_IT_IS);
}

static ph_status fit(struct picture *picture, const struct still_format *format, const char *path)
{
    if (format->longest_side && MAX(picture->width, picture->height) > format->longest_side)
        return INVALID("%s: %dx%d is past this format's %d pixels a side; use .png or .tif", path,
                       picture->width, picture->height, format->longest_side);
    if (picture->sample == SAMPLE_I32)
        TRY(fit_labels(picture, format->holds, path));
    if (picture->channels == 2)
        TRY(fit_vectors(picture, format->holds, path));
    if (picture->sample == SAMPLE_I32)
        return picture_convert(picture, 1, SAMPLE_I32, ALPHA_AS_IT_IS);
    return fit_layout(picture, format->holds, path);
}

static ph_status write_bytes(const char *path, const void *bytes, size_t size)
{
    return os_write_file(path, bytes, size)
               ? PH_OK
               : error_add(PH_ERROR_WRITE, "%s: %s", path, strerror(errno));
}

static ph_status encode_and_write(const struct picture *picture, const struct still_format *format,
                                  int quality, const char *path)
{
    void *bytes = NULL;
    size_t size = 0;
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return error_out_of_memory();
    ph_status status = format->saver == BY_CODEC
                           ? codec_encode(picture, format, quality, path, packet)
                           : saver_encode(picture, format->saver, quality, path, &bytes, &size);
    if (status == PH_OK)
        status =
            bytes ? write_bytes(path, bytes, size) : write_bytes(path, packet->data, packet->size);
    av_packet_free(&packet);
    g_free(bytes);
    return status;
}

ph_status stills_write(const char *path, const ph_frame *frame, int quality)
{
    error_clear();
    const struct still_format *format = still_format_of(path);
    if (!format)
        return INVALID("%s: its ending names no format of images; use one such as .png", path);
    struct picture picture = picture_of(frame);
    const bool clips = picture.sample == SAMPLE_F32 && !(format->holds & HOLDS_FLOATS) &&
                       has_much_out_of_range(&picture);
    ph_status status = fit(&picture, format, path);
    if (status == PH_OK)
        status = encode_and_write(&picture, format, quality, path);
    picture_free(&picture);
    if (status != PH_OK || !clips)
        return status;
    INVALID("%s: warning: values outside 0..1 are clipped; .npy, .exr and .tif keep them", path);
    return MEDIA_NOTICE;
}

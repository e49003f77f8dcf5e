/* Single numbers of a result, whatever its format. */
#include "cli/io/data.h"

#include <math.h>
#include <stdlib.h>

enum scalar scalar_of(ph_format format)
{
    switch (format) {
    case PH_FORMAT_R8:
    case PH_FORMAT_RGBA8:
    case PH_FORMAT_U8: return SCALAR_U8;
    case PH_FORMAT_R16:
    case PH_FORMAT_RGBA16: return SCALAR_U16;
    case PH_FORMAT_R32I: return SCALAR_I32;
    case PH_FORMAT_RGBA16F: return SCALAR_F16;
    case PH_FORMAT_F64:
    case PH_FORMAT_C64: return SCALAR_F64;
    default: return SCALAR_F32;
    }
}

int scalar_bytes(enum scalar scalar)
{
    static const int bytes[] = {1, 2, 4, 2, 4, 8};
    return bytes[scalar];
}

double scalar_top(enum scalar scalar)
{
    return scalar == SCALAR_U8 ? UINT8_MAX : scalar == SCALAR_U16 ? UINT16_MAX : 1;
}

int channels_of(ph_format format)
{
    return (int)ph_format_bytes(format, 1, 1) / scalar_bytes(scalar_of(format));
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

double scalar_load(enum scalar scalar, const void *at)
{
    switch (scalar) {
    case SCALAR_U8: return *(const uint8_t *)at;
    case SCALAR_U16: return *(const uint16_t *)at;
    case SCALAR_I32: return *(const int32_t *)at;
    case SCALAR_F16: return from_half(*(const uint16_t *)at);
    case SCALAR_F32: return *(const float *)at;
    default: return *(const double *)at;
    }
}

double result_at(const ph_result *result, int x, int y, int channel)
{
    const enum scalar scalar = scalar_of(result->shape.format);
    const int64_t index = (int64_t)x * channels_of(result->shape.format) + channel;
    return scalar_load(scalar, (const uint8_t *)result->data + y * result->stride +
                                   index * scalar_bytes(scalar));
}

double result_value_at(const ph_result *result, int x, int y, int channel)
{
    const double top = scalar_top(scalar_of(result->shape.format));
    return result_at(result, x, y, channel) / (result->shape.type == PH_TYPE_IMAGE ? top : 1);
}

/* Labels become 16-bit levels; two channels become red and green. */
ph_status result_as_picture(const ph_result *result, ph_frame *frame, void **owned)
{
    const ph_shape *shape = &result->shape;
    *frame = (ph_frame){shape->format, shape->width, shape->height,
                        .planes = {(void *)result->data}, .strides = {result->stride}};
    const bool is_labels = shape->format == PH_FORMAT_R32I;
    if (!is_labels && shape->format != PH_FORMAT_RG32F && shape->format != PH_FORMAT_RGBA16F)
        return PH_OK;
    frame->format = is_labels ? PH_FORMAT_R16 : PH_FORMAT_RGBA32F;
    frame->strides[0] = ph_format_bytes(frame->format, shape->width, 1);
    frame->planes[0] = *owned = malloc(frame->strides[0] * shape->height);
    if (!*owned)
        return error_out_of_memory();
    const int channels = channels_of(shape->format);
    uint16_t *labels = *owned;
    float *floats = *owned;
    for (int y = 0; y < shape->height; y++) {
        for (int x = 0; x < shape->width; x++) {
            if (is_labels)
                *labels++ = (uint16_t)fmin(fmax(result_at(result, x, y, 0), 0), UINT16_MAX);
            for (int channel = 0; !is_labels && channel < 4; channel++)
                *floats++ =
                    (float)(channel < channels ? result_at(result, x, y, channel) : channel == 3);
        }
    }
    return PH_OK;
}

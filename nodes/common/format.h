/* Facts about the formats of images, for planning. */
#ifndef NODES_FORMAT_H
#define NODES_FORMAT_H

#include <pinhole/node.h>

static inline int32_t channels_of(ph_format format)
{
    return format < PH_FORMAT_RG32F ? 1 : format == PH_FORMAT_RG32F ? 2 : 4;
}

static inline int32_t pixel_bytes_of(ph_format format)
{
    switch (format) {
    case PH_FORMAT_R8:
    case PH_FORMAT_RGBA8: return channels_of(format);
    case PH_FORMAT_R16:
    case PH_FORMAT_RGBA16:
    case PH_FORMAT_RGBA16F: return 2 * channels_of(format);
    default: return 4 * channels_of(format);
    }
}

/* With the same channels. */
static inline ph_format float_format_of(ph_format format)
{
    const int32_t channels = channels_of(format);
    return channels == 1 ? PH_FORMAT_R32F : channels == 2 ? PH_FORMAT_RG32F : PH_FORMAT_RGBA32F;
}

#endif

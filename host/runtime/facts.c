/* What applications may ask about types and formats. */
#include "model/format.h"
#include "model/type.h"

#include <pinhole/pinhole.h>

const char *ph_type_name(ph_type type)
{
    return type_name(type);
}

int32_t ph_type_numbers(ph_type type)
{
    return type_numbers(type);
}

int32_t ph_type_is_whole(ph_type type)
{
    return type_is_whole(type);
}

int32_t ph_type_is_data(ph_type type)
{
    return type_is_data(type);
}

const char *ph_format_name(ph_format format)
{
    return format_name(format);
}

ph_format ph_format_named(const char *name)
{
    return name ? format_named(name) : PH_FORMAT_NONE;
}

int32_t ph_format_channels(ph_format format)
{
    return format_channels(format);
}

int64_t ph_format_bytes(ph_format format, int32_t width, int32_t height)
{
    return format_planes(format, width, height, 0).bytes;
}

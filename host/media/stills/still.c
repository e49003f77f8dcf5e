#include "media/stills/still.h"

#include "base/error.h"
#include "media/stills/color.h"
#include "media/stills/library.h"

#include <stdlib.h>

static ph_status turn_upright(struct picture *picture, int orientation)
{
    if (orientation < 2 || orientation > 8)
        return PH_OK;
    TRY(library_start());
    VipsImage *stored = library_wrap(picture);
    VipsImage *turned = NULL;
    struct picture next = {.channels = picture->channels, .sample = picture->sample};
    if (stored)
        vips_image_set_int(stored, VIPS_META_ORIENTATION, orientation);
    bool is_done = stored && vips_autorot(stored, &turned, NULL) == 0;
    if (is_done) {
        next.width = turned->Xsize;
        next.height = turned->Ysize;
        is_done = picture_allocate(&next) == PH_OK && library_read_rows(turned, 0, &next);
    }
    VIPS_UNREF(turned);
    VIPS_UNREF(stored);
    picture_replace(picture, &next);
    return is_done ? PH_OK : error_out_of_memory();
}

static bool is_grey_in_rgb(const struct picture *picture)
{
    const size_t bytes = sample_bytes(picture->sample);
    const uint8_t *end = picture_row(picture, picture->height);
    for (const uint8_t *red = picture->pixels; picture->channels == 3 && red < end;
         red += 3 * bytes)
        if (memcmp(red, red + bytes, 2 * bytes) != 0)
            return false;
    return picture->channels == 3;
}

/* None if no port takes this layout. */
static ph_format port_format(const struct picture *picture, const struct tags *tags)
{
    static const ph_format formats[][4] = {
        [SAMPLE_U8] = {PH_FORMAT_R8, [2] = PH_FORMAT_RGB8, PH_FORMAT_RGBA8},
        [SAMPLE_U16] = {PH_FORMAT_R16, [3] = PH_FORMAT_RGBA16},
        [SAMPLE_I32] = {PH_FORMAT_R32I},
        [SAMPLE_F32] = {PH_FORMAT_R32F, [3] = PH_FORMAT_RGBA32F},
    };
    return tags->is_vectors ? PH_FORMAT_RG32F : formats[picture->sample][picture->channels - 1];
}

/* Leaves it with pixels of its own, from the top down and with no gaps. */
static ph_status own_pixels(struct picture *picture)
{
    if (picture->owned && picture->stride > 0)
        return PH_OK;
    struct picture next = *picture;
    TRY(picture_allocate(&next));
    for (int y = 0; y < next.height; y++)
        memcpy(picture_row(&next, y), picture_row(picture, y), next.stride);
    picture_replace(picture, &next);
    return PH_OK;
}

ph_status still_from_picture(struct picture *picture, const struct tags *tags, struct still *still)
{
    TRY(own_pixels(picture));
    if (tags->is_premultiplied && !tags->is_cmyk)
        TRY(picture_convert(picture, picture->channels, picture->sample, ALPHA_DIVIDE));
    if (tags->may_be_grey && is_grey_in_rgb(picture))
        TRY(picture_convert(picture, 1, picture->sample, ALPHA_AS_IT_IS));
    TRY(color_to_srgb(picture, tags));
    TRY(turn_upright(picture, tags->orientation));
    if (!port_format(picture, tags))
        TRY(picture_convert(picture, 4, picture->sample, ALPHA_AS_IT_IS));
    *still = (struct still){{port_format(picture, tags), picture->width, picture->height,
                             .planes = {picture->pixels}, .strides = {picture->stride}},
                            picture->owned};
    picture->owned = NULL;
    return PH_OK;
}

void still_free(struct still *still)
{
    free(still->owned);
    *still = (struct still){0};
}

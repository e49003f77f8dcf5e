#include "media/stills/loader.h"

#include "base/error.h"

bool loader_takes(enum AVCodecID format)
{
    return format == AV_CODEC_ID_PNG || format == AV_CODEC_ID_MJPEG || format == AV_CODEC_ID_TIFF ||
           format == AV_CODEC_ID_WEBP || format == AV_CODEC_ID_GIF || format == FORMAT_HEIF;
}

/* By default a loader makes up whatever it cannot decode, and unpacks a large file to the disk. */
#define STRICT(level) "memory", TRUE, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on", level

VipsImage *loader_open(const struct image_file *file, enum AVCodecID format, int page)
{
    void *bytes = (void *)file->bytes;
    const size_t size = file->size;
    const int first = MAX(page, 0);
    const int count = page == ALL_PAGES ? -1 : 1;
    VipsImage *image = NULL;
    int failed = 0;
    if (format == AV_CODEC_ID_PNG)
        failed = vips_pngload_buffer(bytes, size, &image, STRICT(VIPS_FAIL_ON_ERROR), NULL);
    else if (format == AV_CODEC_ID_MJPEG) /* to libjpeg, corrupt data is only worth a warning */
        failed = vips_jpegload_buffer(bytes, size, &image, STRICT(VIPS_FAIL_ON_WARNING), NULL);
    else if (format == FORMAT_HEIF && page == MAIN_PAGE)
        failed = vips_heifload_buffer(bytes, size, &image, STRICT(VIPS_FAIL_ON_ERROR), "unlimited",
                                      TRUE, NULL);
    else if (format == FORMAT_HEIF)
        failed = vips_heifload_buffer(bytes, size, &image, STRICT(VIPS_FAIL_ON_ERROR), "unlimited",
                                      TRUE, "page", first, "n", count, NULL);
    else
        failed = (format == AV_CODEC_ID_TIFF  ? vips_tiffload_buffer
                  : format == AV_CODEC_ID_GIF ? vips_gifload_buffer
                                              : vips_webpload_buffer)(
            bytes, size, &image, STRICT(VIPS_FAIL_ON_WARNING), "page", first, "n", count, NULL);
    return failed ? NULL : image;
}

ph_status loader_failure(const char *name)
{
    return library_failure(PH_ERROR_INVALID, name,
                           "it is damaged, or of a kind that libvips cannot decode");
}

/* Signed and wider numbers keep their values, as they do from a .npy file. */
static enum sample sample_of(const VipsImage *image)
{
    switch (image->BandFmt) {
    case VIPS_FORMAT_UCHAR: return SAMPLE_U8;
    case VIPS_FORMAT_USHORT: return SAMPLE_U16;
    case VIPS_FORMAT_CHAR:
    case VIPS_FORMAT_SHORT:
    case VIPS_FORMAT_INT:
    case VIPS_FORMAT_UINT: return image->Bands == 1 ? SAMPLE_I32 : SAMPLE_F32;
    default: return SAMPLE_F32;
    }
}

/* libvips widens 10 and 12 bits by shifting them, which leaves white short of 65535. */
static void fill_low_bits(VipsImage *image, const struct picture *picture)
{
    int depth = 16;
    if (picture->sample != SAMPLE_U16 || !vips_image_get_typeof(image, "heif-bitdepth") ||
        vips_image_get_int(image, "heif-bitdepth", &depth) != 0)
        return;
    uint16_t *levels = picture_row(picture, 0);
    for (ptrdiff_t i = 0; i < picture->stride / 2 * picture->height; i++)
        levels[i] |= levels[i] >> depth;
}

static bool has_negative_labels(const struct picture *picture)
{
    const int32_t *labels = picture_row(picture, 0);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)picture->width * picture->height; i++)
        if (labels[i] < 0)
            return true;
    return false;
}

static bool is_lab(const VipsImage *image)
{
    return image->Coding == VIPS_CODING_LABQ || image->Type == VIPS_INTERPRETATION_LAB ||
           image->Type == VIPS_INTERPRETATION_LABS || image->Type == VIPS_INTERPRETATION_XYZ;
}

/* Steps that bring the image to a layout that a picture can have. `scope` owns them. */
static VipsImage *with_plain_layout(VipsObject *scope, VipsImage *image)
{
    VipsImage **steps = (VipsImage **)vips_object_local_array(scope, 4);
    if (is_lab(image)) {
        const bool is_deep = image->BandFmt != VIPS_FORMAT_UCHAR;
        const VipsInterpretation rgb =
            is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
        /* The direct way from 8 bits is dithered. */
        if (vips_colourspace(image, &steps[3], VIPS_INTERPRETATION_LAB, NULL) ||
            vips_colourspace(steps[3], &steps[0], rgb, NULL))
            return NULL;
        image = steps[0];
    }
    /* After alpha, an editor may have stored masks and spot colours. */
    const int bands = MIN(image->Bands, image->Type == VIPS_INTERPRETATION_CMYK ? 5 : 4);
    if (bands < image->Bands) {
        if (vips_extract_band(image, &steps[1], 0, "n", bands, NULL))
            return NULL;
        image = steps[1];
    }
    const VipsBandFormat format = library_format_of(sample_of(image));
    if (format == image->BandFmt ||
        (format == VIPS_FORMAT_INT && image->BandFmt == VIPS_FORMAT_UINT))
        return image;
    return vips_cast(image, &steps[2], format, NULL) ? NULL : steps[2];
}

static ph_status read_pixels(VipsImage *image, int index, const char *name, struct picture *picture)
{
    if (!image)
        return loader_failure(name);
    *picture = (struct picture){image->Xsize, vips_image_get_page_height(image), image->Bands,
                                .sample = sample_of(image)};
    TRY(picture_check_size(picture, name));
    TRY(picture_allocate(picture));
    if (!library_read_rows(image, index * picture->height, picture))
        return loader_failure(name);
    fill_low_bits(image, picture);
    if (image->BandFmt == VIPS_FORMAT_UINT && has_negative_labels(picture))
        return INVALID("%s: it has numbers past the %d that a label can be; save it as floats",
                       name, INT32_MAX);
    return PH_OK;
}

ph_status loader_read(VipsImage *image, int index, const char *name, struct picture *picture,
                      struct tags *tags)
{
    tags->orientation = vips_image_get_orientation(image);
    tags->is_cmyk = image->Type == VIPS_INTERPRETATION_CMYK && image->Bands >= 4;
    const bool is_measured = image->Type == VIPS_INTERPRETATION_B_W ||
                             image->Type == VIPS_INTERPRETATION_GREY16 ||
                             image->Type == VIPS_INTERPRETATION_MULTIBAND;
    if (is_measured && image->Bands > 4)
        return INVALID("%s: it has %d channels, and an image has at most 4; save those that you "
                       "need as .npy",
                       name, image->Bands);
    VipsImage *scope = vips_image_new();
    const ph_status status =
        read_pixels(with_plain_layout(VIPS_OBJECT(scope), image), index, name, picture);
    g_object_unref(scope);
    /* Not before, since decoding replaces all that the header has said. */
    if (vips_image_get_typeof(image, VIPS_META_ICC_NAME))
        vips_image_get_blob(image, VIPS_META_ICC_NAME, &tags->profile, &tags->profile_size);
    return status;
}

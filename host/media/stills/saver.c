#include "media/stills/saver.h"

#include "base/error.h"
#include "media/stills/library.h"

/* Each gives a detailed photograph 36 dB with some to spare. */
enum { JPEG_QUALITY = 96, AVIF_QUALITY = 90, HEIC_QUALITY = 70 };

#define NO_METADATA "strip", TRUE
#define FULL_CHROMA "subsample_mode", VIPS_FOREIGN_SUBSAMPLE_OFF

static int save_heif(VipsImage *image, bool is_avif, int quality, void **bytes, size_t *size)
{
    const int usual = is_avif ? AVIF_QUALITY : HEIC_QUALITY;
    return vips_heifsave_buffer(
        image, bytes, size, "compression",
        is_avif ? VIPS_FOREIGN_HEIF_COMPRESSION_AV1 : VIPS_FOREIGN_HEIF_COMPRESSION_HEVC, "Q",
        quality ? quality : usual, "bitdepth", image->BandFmt == VIPS_FORMAT_UCHAR ? 8 : 12,
        "effort", 2, FULL_CHROMA, NO_METADATA, NULL);
}

static int save(VipsImage *image, enum saver saver, int quality, void **bytes, size_t *size)
{
    switch (saver) {
    case BY_PNG:
        return vips_pngsave_buffer(image, bytes, size, "compression", 3, "filter",
                                   VIPS_FOREIGN_PNG_FILTER_UP, NO_METADATA, NULL);
    case BY_JPEG:
        return vips_jpegsave_buffer(image, bytes, size, "Q", quality ? quality : JPEG_QUALITY,
                                    "optimize_coding", TRUE, FULL_CHROMA, NO_METADATA, NULL);
    case BY_TIFF:
        return vips_tiffsave_buffer(
            image, bytes, size, "compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE, "predictor",
            image->BandFmt == VIPS_FORMAT_FLOAT ? VIPS_FOREIGN_TIFF_PREDICTOR_NONE
                                                : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL,
            NO_METADATA, NULL);
    case BY_WEBP: /* Lossy WebP always halves the colours' resolution, so it has to be asked for. */
        return vips_webpsave_buffer(image, bytes, size, "lossless", !quality, "Q",
                                    quality ? quality : 25, "effort", quality ? 4 : 1,
                                    "smart_subsample", TRUE, NO_METADATA, NULL);
    case BY_GIF: return vips_gifsave_buffer(image, bytes, size, "dither", 0.0, NO_METADATA, NULL);
    default: return save_heif(image, saver == BY_AVIF, quality, bytes, size);
    }
}

ph_status saver_encode(const struct picture *picture, enum saver saver, int quality,
                       const char *name, void **bytes, size_t *size)
{
    TRY(library_start());
    VipsImage *image = library_wrap(picture);
    const bool is_done = image && save(image, saver, quality, bytes, size) == 0;
    VIPS_UNREF(image);
    return is_done ? PH_OK : library_failure(PH_ERROR_WRITE, name, "libvips cannot encode it");
}

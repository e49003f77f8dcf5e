#include "media/stills/tiff_pages.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

static tmsize_t read_stream(thandle_t stream, void *data, tmsize_t size)
{
    return (tmsize_t)fread(data, 1, size, stream);
}

static toff_t seek_stream(thandle_t stream, toff_t offset, int from)
{
    return fseek(stream, (long)offset, from) == 0 ? (toff_t)ftell(stream) : (toff_t)-1;
}

static toff_t stream_size(thandle_t stream)
{
    const long at = ftell(stream);
    const toff_t size = seek_stream(stream, 0, SEEK_END);
    seek_stream(stream, at, SEEK_SET);
    return size;
}

static int leave_open(thandle_t stream)
{
    (void)stream;
    return 0;
}

static int short_field(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool is_a_page(TIFF *tiff)
{
    uint32_t type = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &type);
    return !(type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static bool has_all_its_pixels(TIFF *tiff, size_t size)
{
    const uint32_t pieces = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t i = 0; i < pieces; i++)
        if (TIFFGetStrileOffset(tiff, i) + TIFFGetStrileByteCount(tiff, i) > size)
            return false;
    return true;
}

static struct tiff_page describe_page(TIFF *tiff, int directory)
{
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const int colors = short_field(tiff, TIFFTAG_PHOTOMETRIC);
    const bool is_jpeg = short_field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    return (struct tiff_page){
        .directory = directory,
        .orientation = short_field(tiff, TIFFTAG_ORIENTATION),
        .has_alpha = extra_count > 0 && extras[0] != EXTRASAMPLE_UNSPECIFIED,
        .needs_codec = (colors == PHOTOMETRIC_YCBCR && !is_jpeg) || colors == PHOTOMETRIC_CFA,
    };
}

static ph_status list_pages(TIFF *tiff, const struct image_file *file, struct tiff_page **pages,
                            int *count)
{
    for (int directory = 0; tiff && has_all_its_pixels(tiff, file->size); directory++) {
        if (is_a_page(tiff)) {
            struct tiff_page *more = realloc(*pages, (*count + 1) * sizeof(**pages));
            if (!more)
                return error_out_of_memory();
            *pages = more;
            more[(*count)++] = describe_page(tiff, directory);
        }
        if (TIFFLastDirectory(tiff))
            return *count ? PH_OK
                          : INVALID("%s: it shows only a preview, as a camera's raw file does; "
                                    "develop it to a TIFF first",
                                    file->name);
        if (!TIFFReadDirectory(tiff))
            break;
    }
    return INVALID("%s: it is damaged or cut short", file->name);
}

ph_status tiff_list_pages(const struct image_file *file, struct tiff_page **pages, int *count)
{
    FILE *stream = fmemopen((void *)file->bytes, file->size, "rb");
    if (!stream)
        return error_out_of_memory();
    TIFF *tiff = TIFFClientOpen(file->name, "rmc", stream, read_stream, read_stream, seek_stream,
                                leave_open, stream_size, NULL, NULL);
    const ph_status status = list_pages(tiff, file, pages, count);
    if (tiff)
        TIFFClose(tiff);
    fclose(stream);
    return status;
}

#include "media/stills/pages.h"

#include "base/error.h"
#include "media/stills/chunks.h"
#include "media/stills/codec_read.h"
#include "media/stills/loader.h"
#include "media/stills/tiff.h"

#include <stdlib.h>

/* Opening a page by itself goes through all the others' headers, so those of a long stack are read
 * together if they can be. */
static ph_status open_tiff(struct pages *pages)
{
    pages->count = 0;
    TRY(tiff_list_pages(pages->file, &pages->tiff, &pages->count));
    if (pages->count > 1 && !pages->tiff->is_read_here)
        pages->tall = loader_open(pages->file, pages->format, ALL_PAGES);
    vips_error_clear();
    return PH_OK;
}

static ph_status open_animation(struct pages *pages)
{
    VipsImage *tall = pages->tall = loader_open(pages->file, pages->format, ALL_PAGES);
    if (!tall)
        return loader_failure(pages->file->name);
    pages->count = tall->Ysize / vips_image_get_page_height(tall);
    int *delays = NULL;
    int count = 0;
    if (vips_image_get_typeof(tall, "delay") &&
        vips_image_get_array_int(tall, "delay", &delays, &count) == 0 && count == pages->count)
        pages->delays = g_memdup2(delays, count * sizeof(*delays));
    return PH_OK;
}

static ph_status count_heif_pages(struct pages *pages)
{
    VipsImage *image = loader_open(pages->file, pages->format, MAIN_PAGE);
    if (!image)
        return loader_failure(pages->file->name);
    pages->count = vips_image_get_n_pages(image);
    g_object_unref(image);
    return PH_OK;
}

/* These formats' decoders give no sign of it. */
static bool is_cut_short(const struct image_file *file, enum AVCodecID format)
{
    switch (format) {
    case AV_CODEC_ID_GIF: return !gif_is_whole(file->bytes, file->size);
    case AV_CODEC_ID_QOI: return !qoi_is_whole(file->bytes, file->size);
    case AV_CODEC_ID_JPEGLS: return !jpeg_is_whole(file->bytes, file->size);
    case AV_CODEC_ID_SUNRAST: return !sun_raster_is_whole(file->bytes, file->size);
    default: return false;
    }
}

ph_status pages_open(struct pages *pages, const struct image_file *file)
{
    *pages = (struct pages){file, image_file_format(file), .count = 1};
    if (pages->format == AV_CODEC_ID_NONE)
        return INVALID("%s: it is damaged, or is no still image", file->name);
    if (is_cut_short(file, pages->format))
        return INVALID("%s: it is damaged or cut short", file->name);
    if (!loader_takes(pages->format))
        return PH_OK;
    TRY(library_start());
    switch (pages->format) {
    case AV_CODEC_ID_TIFF: return open_tiff(pages);
    case AV_CODEC_ID_GIF:
    case AV_CODEC_ID_WEBP: return open_animation(pages);
    case FORMAT_HEIF: return count_heif_pages(pages);
    default: return PH_OK;
    }
}

static void add_tags(const struct pages *pages, int index, struct tags *tags)
{
    const struct image_file *file = pages->file;
    if (pages->format == AV_CODEC_ID_PNG)
        png_add_tags(file->bytes, file->size, tags);
    if (pages->format == FORMAT_HEIF)
        heif_add_tags(file->bytes, file->size, tags);
    if (pages->tiff)
        tags->orientation = pages->tiff[index].orientation;
}

static ph_status read_with_codec(const struct pages *pages, struct still *still)
{
    AVFrame *frame = av_frame_alloc();
    struct picture picture = {0};
    struct tags tags = {0};
    ph_status status = frame ? codec_read(pages->file, pages->format, frame, &picture, &tags)
                             : error_out_of_memory();
    add_tags(pages, 0, &tags);
    if (status == PH_OK)
        status = still_from_picture(&picture, &tags, still);
    picture_free(&picture);
    av_frame_free(&frame);
    return status;
}

static ph_status read_with_loader(const struct pages *pages, int index, struct still *still)
{
    const int page = pages->tiff ? pages->tiff[index].directory : index;
    VipsImage *image =
        pages->tall ? g_object_ref(pages->tall) : loader_open(pages->file, pages->format, page);
    if (!image)
        return loader_failure(pages->file->name);
    struct picture picture = {0};
    struct tags tags = {0};
    ph_status status =
        loader_read(image, pages->tall ? page : 0, pages->file->name, &picture, &tags);
    if (status == PH_OK) {
        add_tags(pages, index, &tags);
        status = still_from_picture(&picture, &tags, still);
    }
    picture_free(&picture);
    g_object_unref(image);
    return status;
}

ph_status pages_read(struct pages *pages, int index, struct still *still)
{
    const struct image_file *file = pages->file;
    if (!loader_takes(pages->format) ||
        (pages->count == 1 && pages->tiff && pages->tiff->needs_codec))
        return read_with_codec(pages, still);
    if (pages->tiff && pages->tiff[index].is_read_here)
        return tiff_read_page(file, &pages->tiff[index], still);
    const ph_status status = read_with_loader(pages, index, still);
    /* libjpeg reads no lossless or 12-bit JPEG. And libvips cannot tell the stray bytes that many
     * webcams leave between segments from damage to the picture, as FFmpeg can. */
    if (status == PH_OK || pages->format != AV_CODEC_ID_MJPEG ||
        !jpeg_is_whole(file->bytes, file->size))
        return status;
    error_clear();
    return read_with_codec(pages, still);
}

int pages_delay(const struct pages *pages, int index)
{
    /* Browsers slow down an animation that asks for no delay, or next to none. */
    enum { TOO_SHORT = 10, IN_ITS_PLACE = 100 };
    return pages->delays[index] <= TOO_SHORT ? IN_ITS_PLACE : pages->delays[index];
}

void pages_close(struct pages *pages)
{
    VIPS_UNREF(pages->tall);
    free(pages->tiff);
    g_free(pages->delays);
    *pages = (struct pages){0};
}

ph_status pages_read_only_one(const struct image_file *file, struct still *still)
{
    struct pages pages;
    ph_status status = pages_open(&pages, file);
    if (status == PH_OK && (pages.count > 1 || image_file_is_video(file, pages.format)))
        status = INVALID("%s has several frames, where one is expected; give it to --in as a file "
                         "by itself",
                         file->name);
    /* Such files come by the thousand, and FFmpeg's decoder is half again as fast as libpng. */
    const bool is_plain = pages.format == AV_CODEC_ID_PNG && png_is_plain(file->bytes, file->size);
    if (status == PH_OK)
        status = is_plain ? read_with_codec(&pages, still) : pages_read(&pages, 0, still);
    pages_close(&pages);
    return status;
}

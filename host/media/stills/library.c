#include "media/stills/library.h"

#include "base/error.h"

#include <pthread.h>
#include <string.h>

static bool has_started;

static void say_nothing(const char *domain, GLogLevelFlags level, const char *text, void *unused)
{
    (void)domain, (void)level, (void)text, (void)unused;
}

static void start(void)
{
    g_log_set_default_handler(say_nothing, NULL);
    has_started = VIPS_INIT("pinhole") == 0;
    /* Until 8.16, a pool of threads may report success before one of them fails, and so pass a
     * damaged file. A loader works on one thread anyway. */
    if (vips_version(0) == 8 && vips_version(1) < 16)
        vips_concurrency_set(1);
    /* The cache would hold on to pictures that are read only once. */
    vips_cache_set_max(0);
    /* Loaders are only ever called by name. This keeps ImageMagick, PDF and the like out of reach
     * whatever libvips does in them. */
    vips_block_untrusted_set(TRUE);
}

ph_status library_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return has_started ? PH_OK : library_failure(PH_ERROR_DEVICE, "libvips", "it cannot start");
}

ph_status library_failure(ph_status status, const char *name, const char *problem)
{
    char *reason = vips_error_buffer_copy();
    const int length = (int)strcspn(reason, "\n");
    error_add(status, length ? "%s: %s (%.*s)" : "%s: %s", name, problem, length, reason);
    g_free(reason);
    return status;
}

VipsBandFormat library_format_of(enum sample sample)
{
    return (const VipsBandFormat[]){VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_INT,
                                    VIPS_FORMAT_FLOAT}[sample];
}

VipsImage *library_wrap(const struct picture *picture)
{
    VipsImage *image = vips_image_new_from_memory(
        picture->pixels, picture->stride * picture->height, picture->width, picture->height,
        picture->channels, library_format_of(picture->sample));
    if (image && picture->sample == SAMPLE_U16)
        image->Type =
            picture->channels < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    else if (image)
        image->Type = picture->channels < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
    return image;
}

bool library_read_rows(VipsImage *image, int top, const struct picture *picture)
{
    /* Few enough to stay in the processor's cache. */
    enum { ROWS_AT_ONCE = 16 };
    VipsRegion *region = vips_region_new(image);
    bool is_whole = region;
    for (int y = 0; is_whole && y < picture->height; y += ROWS_AT_ONCE) {
        const VipsRect rows = {0, top + y, picture->width, MIN(ROWS_AT_ONCE, picture->height - y)};
        is_whole = vips_region_prepare(region, &rows) == 0;
        for (int row = 0; is_whole && row < rows.height; row++)
            memcpy(picture_row(picture, y + row), VIPS_REGION_ADDR(region, 0, rows.top + row),
                   picture->stride);
    }
    if (region)
        g_object_unref(region);
    return is_whole;
}

#include "runtime/stills.h"

#include "base/error.h"
#include "media/media.h"

#include <stdlib.h>

struct kept_still {
    struct kept_still *next;
    struct arena arena;
    const char *path;
    uint64_t stamp;
    bool is_wanted;
    struct stated_data data;

    /* While it is being read: */
    const char *where;
    const ph_frame *frame;
};

static void copy_row(uint8_t *to, const uint8_t *from, const ph_frame *frame)
{
    if (frame->format != PH_FORMAT_RGB8) {
        memcpy(to, from, (size_t)frame->width * format_bytes(frame->format));
        return;
    }
    for (int x = 0; x < frame->width; x++, from += 3, to += 4) {
        memcpy(to, from, 3);
        to[3] = UINT8_MAX;
    }
}

static void copy_pixels(void *argument)
{
    struct kept_still *still = argument;
    const ph_frame *frame = still->frame;
    still->data.shape = ph_image(format_inside(frame->format), frame->width, frame->height);
    const struct planes planes = shape_planes(&still->data.shape);
    const int64_t stride =
        frame->strides[0] ? frame->strides[0] : (int64_t)frame->width * format_bytes(frame->format);
    uint8_t *bytes = arena_allocate(&still->arena, planes.bytes);
    for (int y = 0; y < frame->height; y++)
        copy_row(bytes + y * planes.at[0].stride, (const uint8_t *)frame->planes[0] + y * stride,
                 frame);
    still->data.bytes = bytes;
}

/* Memory that runs out must not jump past the module, which has its own to free. */
static void take_frame(void *argument, const ph_frame *frame)
{
    struct kept_still *still = argument;
    still->frame = frame;
    if (!arena_try(&still->arena, copy_pixels, still))
        error_out_of_memory();
}

static void decode(void *argument)
{
    static const char here = 0;
    struct kept_still *still = argument;
    struct arena *arena = &still->arena;
    still->path = arena_format(arena, "%s", still->path);
    /* It stays loaded, since libvips keeps threads. */
    void *module = os_library_open(
        arena_format(arena, "%s/pinhole/media" OS_LIBRARY_SUFFIX, os_folder_of_code(arena, &here)));
    media_still_reader *read =
        module ? (media_still_reader *)os_library_function(module, MEDIA_STILL_READER) : NULL;
    const char *problem = read ? read(still->path, take_frame, still) : NULL;
    if (!read)
        INVALID("%s: reading %s needs Pinhole's media module, which cannot be loaded (%s); install "
                "it, or feed the picture",
                still->where, still->path, os_library_error());
    else if (problem)
        INVALID("%s: %s", still->where, problem);
}

static void destroy(struct kept_still *still)
{
    arena_free(&still->arena);
    free(still);
}

const struct stated_data *stills_get(void *stills, const char *path, const char *where)
{
    struct kept_still **first = &((struct stills *)stills)->first;
    const uint64_t stamp = os_file_stamp(path);
    /* A show goes on with a picture whose file has gone. */
    for (struct kept_still *still = *first; still; still = still->next) {
        if ((still->stamp == stamp || !stamp) && same(still->path, path)) {
            still->is_wanted = true;
            return &still->data;
        }
    }
    if (!os_is_file(path)) {
        INVALID("%s: there is no picture %s", where, path);
        return NULL;
    }
    struct kept_still *still = malloc(sizeof(*still));
    if (!still) {
        error_out_of_memory();
        return NULL;
    }
    *still = (struct kept_still){*first, .path = path, stamp, true, .where = where};
    if (!arena_try(&still->arena, decode, still))
        error_out_of_memory();
    if (!still->data.bytes) {
        destroy(still);
        return NULL;
    }
    *first = still;
    return &still->data;
}

void stills_prune(struct stills *stills)
{
    for (struct kept_still **link = &stills->first, *still; (still = *link);) {
        if (still->is_wanted) {
            still->is_wanted = false;
            link = &still->next;
        } else {
            *link = still->next;
            destroy(still);
        }
    }
}

void stills_end(struct stills *stills)
{
    while (stills->first)
        stills_prune(stills);
}

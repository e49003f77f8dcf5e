#include "cli/io/media.h"

#include "base/error.h"
#include "base/os.h"
#include "cli/library.h"

static const struct media_module *media_module;

const struct media_module *media(struct arena *arena, const char *wanted)
{
    if (media_module)
        return media_module;
    void *library = os_library_open(
        arena_format(arena, "%s/pinhole/media" OS_LIBRARY_SUFFIX, library_folder(arena)));
    void (*entry)(void) = library ? os_library_function(library, MEDIA_ENTRY_POINT) : NULL;
    if (entry)
        media_module = ((const struct media_module *(*)(void))entry)();
    else
        error_add(PH_ERROR_DEVICE,
                  "%s needs FFmpeg and libvips, which cannot be loaded (%s); install them, or use "
                  ".npy or raw frames",
                  wanted, os_library_error());
    return media_module;
}

ph_status from_media(ph_status status)
{
    return status < 0 ? error_add(status, "%s", media_module->error()) : status;
}

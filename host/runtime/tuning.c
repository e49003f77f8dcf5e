#include "runtime/tuning.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

/* A CPU's prefetcher wants long rows, and a GPU's caches want squarer tiles. */
const struct launch_shape tuning_candidates[TUNING_CANDIDATES] = {
    {32, 4, 4}, {256, 1, 1}, {128, 2, 1}, {64, 4, 1}, {32, 8, 1}, {32, 8, 2}, {64, 4, 4},
};
enum { USUAL_ON_GPU = 0, USUAL_ON_CPU = 1 };

int tuning_usual(const struct device *device)
{
    return device->info.is_gpu ? USUAL_ON_GPU : USUAL_ON_CPU;
}

static bool find_path(char path[OS_PATH_BYTES], const struct device *device, const char *folder)
{
    const ph_device_info *info = &device->info;
    const uint64_t key = hash_bytes(hash_bytes(HASH_SEED, info->name, strlen(info->name)),
                                    info->driver, strlen(info->driver));
    return folder &&
           snprintf(path, OS_PATH_BYTES, "%s/%016" PRIx64 ".tuning", folder, key) < OS_PATH_BYTES;
}

struct launch_shape tuning_load(const struct device *device, const char *cache_folder)
{
    char path[OS_PATH_BYTES];
    struct launch_shape saved = {0};
    FILE *file = find_path(path, device, cache_folder) ? os_open(path, "rb") : NULL;
    const bool was_read = file && fread(&saved, sizeof(saved), 1, file) == 1;
    if (file)
        fclose(file);
    for (int i = 0; was_read && i < TUNING_CANDIDATES; i++)
        if (memcmp(&tuning_candidates[i], &saved, sizeof(saved)) == 0)
            return saved;
    return tuning_candidates[tuning_usual(device)];
}

ph_status tuning_save(const struct device *device, const char *cache_folder,
                      const struct launch_shape *shape)
{
    char path[OS_PATH_BYTES];
    if (find_path(path, device, cache_folder) &&
        !(os_make_folder(cache_folder) && os_write_file(path, shape, sizeof(*shape))))
        return error_add(PH_ERROR_WRITE, "%s: %s", path, strerror(errno));
    return PH_OK;
}

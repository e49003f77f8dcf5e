#include "runtime/tuning.h"

#include "base/os.h"
#include "base/text.h"
#include "runtime/graph.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

enum { BATCHES = 5, TRIAL_WIDTH = 3840, TRIAL_HEIGHT = 2160 };
static const double batch_seconds = 0.03;
/* A smaller gain may be noise. */
static const double least_gain = 1.03;

/* A CPU's prefetcher wants long rows, and a GPU's caches want squarer tiles. */
static const struct launch_shape candidates[] = {
    {32, 4, 4}, {256, 1, 1}, {128, 2, 1}, {64, 4, 1}, {32, 8, 1}, {32, 8, 2}, {64, 4, 4},
};
enum { USUAL_ON_GPU = 0, USUAL_ON_CPU = 1 };

/* One pass that only moves pixels, and some that read their neighbours and compute. */
static const char trial_graph[] =
    "{\"pinhole\": 1, \"inputs\": {\"image\": {\"type\": \"image\"}}, \"nodes\": {"
    "\"copy\": {\"type\": \"Invert\", \"link\": {\"input\": \"image\"}},"
    "\"blur\": {\"type\": \"GaussianBlur\", \"link\": {\"input\": \"image\"}},"
    "\"hsv\": {\"type\": \"ConvertColor\", \"link\": {\"input\": \"blur.output\"}}},"
    "\"outputs\": {\"copy\": \"copy.output\", \"hsv\": \"hsv.output\"}}";

static int usual_for(const struct device *device)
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
    for (int i = 0; was_read && i < COUNT_OF(candidates); i++)
        if (memcmp(&candidates[i], &saved, sizeof(saved)) == 0)
            return saved;
    return candidates[usual_for(device)];
}

static ph_status run_batch(ph_graph *graph, const ph_device_image *image, double *seconds)
{
    const double start = os_seconds();
    int frames = 0;
    do {
        TRY(ph_graph_wait(graph, graph->device->info.is_gpu ? PH_FRAMES_IN_FLIGHT - 1 : 0));
        TRY(ph_graph_feed_device(graph, "image", image));
        TRY(ph_graph_submit(graph, NULL));
        frames++;
    } while (os_seconds() - start < batch_seconds);
    TRY(ph_graph_wait(graph, 0));
    *seconds = fmin(*seconds, (os_seconds() - start) / frames);
    return PH_OK;
}

static ph_status time_candidate(ph_context *context, const ph_device_image *image,
                                const struct launch_shape *candidate, double *seconds)
{
    ph_graph *graph = NULL;
    TRY(ph_graph_create(context, &(ph_graph_desc){.json = trial_graph}, &graph));
    ph_status status = graph_open_device(graph);
    graph->launch = *candidate;
    *seconds = INFINITY;
    for (int i = 0; i < BATCHES && status == PH_OK; i++)
        status = run_batch(graph, image, seconds);
    ph_graph_destroy(graph);
    return status;
}

/* On a GPU the image has to be large for the kernels to take longer than their launches. */
static ph_status time_candidates(ph_context *context, const struct device *device, double *seconds)
{
    const int shrink = device->info.is_gpu ? 1 : 2;
    ph_device_image image = {
        .format = PH_FORMAT_RGBA8, .width = TRIAL_WIDTH / shrink, .height = TRIAL_HEIGHT / shrink};
    cl_mem memory = NULL;
    ph_status status =
        device_allocate(device, ph_format_bytes(image.format, image.width, image.height), &memory);
    image.memory = memory;
    if (status == PH_OK)
        status = opencl_status(clFinish(device->setup), "allocating device memory");
    for (int i = 0; i < COUNT_OF(candidates) && status == PH_OK; i++)
        status = time_candidate(context, &image, &candidates[i], &seconds[i]);
    release_memory(&memory);
    return status;
}

ph_status ph_context_tune(ph_context *context, ph_tuning *tuning)
{
    ENTER(context && tuning);
    const struct device *device = NULL;
    double seconds[COUNT_OF(candidates)] = {0};
    TRY(context_device(context, &device));
    TRY(time_candidates(context, device, seconds));
    const int usual = usual_for(device);
    int best = usual;
    for (int i = 0; i < COUNT_OF(candidates); i++)
        if (seconds[i] < seconds[best] && seconds[i] * least_gain < seconds[usual])
            best = i;

    const struct launch_shape *chosen = &candidates[best];
    *tuning = (ph_tuning){chosen->width, chosen->height, POINTWISE_PIXELS * chosen->rows,
                          .speedup = (float)(seconds[usual] / seconds[best])};
    pthread_mutex_lock(&context->lock);
    context->launch = *chosen;
    pthread_mutex_unlock(&context->lock);
    char path[OS_PATH_BYTES];
    if (find_path(path, device, context->cache_folder) &&
        !(os_make_folder(context->cache_folder) && os_write_file(path, chosen, sizeof(*chosen))))
        return error_add(PH_ERROR_WRITE, "%s: %s", path, strerror(errno));
    return PH_OK;
}

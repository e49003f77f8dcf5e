#include "frequency/transform.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* VkFFT prints a kernel that fails to build, and changes the whole process's locale while it
 * writes one. Neither may happen inside a host, so see initialize_in_c_locale().
 * VkFFT 1.3.4 has no such call. */
__attribute__((unused)) static char *leave_locale(void)
{
    return NULL;
}
#define setlocale(category, name) leave_locale()
#define printf(...) ((void)0)
#include <vkFFT.h>
#undef setlocale
#undef printf

/* VkFFT keeps pointers to the handles, and reads them at each launch. */
struct compiled {
    VkFFTApplication application;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    uint64_t bytes;
};

struct transform {
    int32_t width, height, planes;
    struct compiled *compiled; /* the first pass's instance */
    char problem[128];
};

/* Numbers in kernels need a decimal point. Only this thread's locale changes. */
static VkFFTResult initialize_in_c_locale(VkFFTApplication *application,
                                          const VkFFTConfiguration *configuration)
{
#ifdef _WIN32
    const int earlier = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    char name[256];
    snprintf(name, sizeof(name), "%s", setlocale(LC_NUMERIC, NULL));
    setlocale(LC_NUMERIC, "C");
    const VkFFTResult result = initializeVkFFT(application, *configuration);
    setlocale(LC_NUMERIC, name);
    _configthreadlocale(earlier);
#else
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return VKFFT_ERROR_MALLOC_FAILED;
    const locale_t earlier = uselocale(plain);
    const VkFFTResult result = initializeVkFFT(application, *configuration);
    uselocale(earlier);
    freelocale(plain);
#endif
    return result;
}

static const char *explain(struct transform *transform, const char *verb, VkFFTResult result)
{
    if (result == VKFFT_SUCCESS)
        return NULL;
    snprintf(transform->problem, sizeof(transform->problem),
             "VkFFT could not %s a transform of %dx%d (its error %d); try another size", verb,
             transform->width, transform->height, (int)result);
    return transform->problem;
}

static const char *prepare(const ph_call *call)
{
    struct transform *transform = (struct transform *)call->settings;
    if (transform->compiled)
        return NULL;
    struct compiled *compiled = calloc(1, sizeof(*compiled));
    if (!compiled)
        return "out of memory";
    compiled->device = call->cl_device;
    compiled->context = call->cl_context;
    compiled->bytes = (uint64_t)call->writes[0].shape.width * call->writes[0].shape.height;
    const VkFFTConfiguration configuration = {
        .FFTdim = transform->height > 1 ? 2 : 1,
        .size = {transform->width, transform->height, 1},
        .numberBatches = transform->planes,
        .device = &compiled->device,
        .context = &compiled->context,
        .buffer = &compiled->buffer,
        .bufferSize = &compiled->bytes,
        .makeForwardPlanOnly = 1,
        .useLUT = 1, /* a device's own fast sine is less exact */
    };
    const VkFFTResult result = initialize_in_c_locale(&compiled->application, &configuration);
    if (result == VKFFT_SUCCESS)
        *call->instance = transform->compiled = compiled;
    else
        free(compiled);
    return explain(transform, "plan", result);
}

static const char *run(const ph_call *call)
{
    struct transform *transform = (struct transform *)call->settings;
    struct compiled *compiled = transform->compiled;
    compiled->queue = call->cl_queue;
    compiled->buffer = call->writes[0].memory;
    VkFFTLaunchParams launch = {.commandQueue = &compiled->queue};
    return explain(transform, "run", VkFFTAppend(&compiled->application, -1, &launch));
}

static void release(void *instance)
{
    deleteVkFFT(&((struct compiled *)instance)->application);
    free(instance);
}

struct transform *new_transform(ph_node *node, int32_t width, int32_t height, int32_t planes)
{
    struct transform *transform = ph_allocate(node, sizeof(*transform));
    /* VkFFT takes no side of 1. A column lies in memory as a row does. */
    transform->width = width > 1 ? width : height;
    transform->height = width > 1 ? height : 1;
    transform->planes = planes;
    return transform;
}

void plan_transform(ph_node *node, struct transform *transform, ph_resource *numbers)
{
    if (transform->width > 1)
        ph_call_library(node,
                        &(ph_function_pass){"VkFFT", run, prepare, release, .reads = {numbers},
                                            .writes = {numbers}, .settings = transform});
}

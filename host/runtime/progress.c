#include "runtime/progress.h"

#include "base/os.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* From cl_nv_create_buffer. */
enum { MEMORY_ON_HOST = 1 };
typedef cl_mem(CL_API_CALL *create_buffer)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *,
                                           cl_int *);

/* After so long without a report the driver is asked too, since the device may be lost. */
static const double PATIENCE_SECONDS = 500e-6;

struct progress {
    cl_mem buffer;
    const volatile uint64_t *reported; /* the buffer's one number: a ticket that has finished */
    _Atomic uint64_t issued, bound;    /* the last ticket, and the last that a kernel was given */
};

static create_buffer find_extension(const struct device *device)
{
    cl_platform_id platform = NULL;
    create_buffer create = NULL;
    if (!clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL)) {
        void *address = clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV");
        memcpy((void *)&create, (const void *)&address, sizeof(create));
    }
    return create;
}

struct progress *progress_create(const struct device *device)
{
    const create_buffer create = find_extension(device);
    cl_mem buffer =
        create ? create(device->context, 0, MEMORY_ON_HOST, sizeof(uint64_t), NULL, NULL) : NULL;
    if (!buffer)
        return NULL;
    struct progress *progress = calloc(1, sizeof(*progress));
    uint64_t *reported =
        progress ? clEnqueueMapBuffer(device->setup, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      sizeof(uint64_t), 0, NULL, NULL, NULL)
                 : NULL;
    if (!reported) {
        clReleaseMemObject(buffer);
        free(progress);
        return NULL;
    }
    *reported = 0;
    progress->buffer = buffer;
    progress->reported = reported;
    return progress;
}

void progress_destroy(const struct device *device)
{
    struct progress *progress = device->progress;
    if (!progress)
        return;
    clEnqueueUnmapMemObject(device->queue, progress->buffer, (void *)progress->reported, 0, NULL,
                            NULL);
    clReleaseMemObject(progress->buffer);
    free(progress);
}

cl_int progress_bind_none(cl_kernel kernel, cl_uint index)
{
    const cl_int result = clSetKernelArg(kernel, index, sizeof(cl_mem), (cl_mem[]){NULL});
    return result == CL_SUCCESS
               ? clSetKernelArg(kernel, index + 1, sizeof(cl_ulong), &(cl_ulong){0})
               : result;
}

cl_int progress_bind(struct progress *progress, cl_kernel kernel, cl_uint index, bool *reports)
{
    const cl_ulong ticket = progress->issued;
    const bool is_news = ticket > progress->bound;
    cl_int result = CL_SUCCESS;
    if (is_news != *reports)
        result = clSetKernelArg(kernel, index, sizeof(cl_mem),
                                (cl_mem[]){is_news ? progress->buffer : NULL});
    if (result == CL_SUCCESS && is_news != *reports)
        *reports = is_news;
    if (result == CL_SUCCESS && is_news) {
        result = clSetKernelArg(kernel, index + 1, sizeof(ticket), &ticket);
        progress->bound = ticket;
    }
    return result;
}

/* A barrier does a marker's job in an in-order queue, and costs NVIDIA's driver less time. */
static ph_status make_event(const struct device *device, struct frame_end *end)
{
    TRY_CL(clEnqueueBarrierWithWaitList(device->queue, 0, NULL, &end->event), "ending a frame");
    clFlush(device->queue);
    return PH_OK;
}

ph_status frame_end_mark(const struct device *device, struct frame_end *end, bool expects_more)
{
    end->ticket = 0;
    if (!expects_more || !device->progress)
        return make_event(device, end);
    end->ticket = ++device->progress->issued;
#ifdef _WIN32
    clFlush(device->queue); /* on Linux the driver has sent each launch already */
#endif
    return PH_OK;
}

static bool is_reported(const struct progress *progress, const struct frame_end *end)
{
    return *progress->reported >= end->ticket;
}

ph_status frame_end_status(const struct device *device, struct frame_end *end, bool wait)
{
    const struct progress *progress = device->progress;
    if (!end->ticket)
        return event_status(device, end->event, wait);
    const bool awaits_report = wait && progress->bound >= end->ticket;
    if (awaits_report && !is_reported(progress, end)) {
        const double deadline = os_seconds() + PATIENCE_SECONDS;
        while (!is_reported(progress, end) && os_seconds() < deadline) {
        }
    }
    /* An event made now also waits for later frames, so a report may still come before it. */
    ph_status status = PH_BUSY;
    do {
        if (is_reported(progress, end))
            return PH_OK;
        status = end->event ? PH_OK : make_event(device, end);
        if (status != PH_OK)
            clFinish(device->queue); /* the caller will now reuse the frame's memory */
        else
            status = event_status(device, end->event, wait && !awaits_report);
    } while (wait && status == PH_BUSY);
    return status;
}

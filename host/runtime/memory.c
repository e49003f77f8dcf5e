#include "runtime/memory.h"

#include <string.h>

/* PoCL puts off allocating until a command needs the memory, and then aborts if there is none.
 * Asked for host memory, which is all that a CPU has, it allocates at once and can refuse. */
static cl_mem create_buffer(const struct device *device, size_t bytes, cl_int *result)
{
    const cl_mem_flags place = device->traits.is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0;
    return clCreateBuffer(device->context, CL_MEM_READ_WRITE | place, bytes, NULL, result);
}

ph_status device_allocate(const struct device *device, size_t bytes, cl_mem *memory)
{
    static const cl_uchar zero = 0;
    cl_int result = CL_SUCCESS;
    *memory = create_buffer(device, bytes, &result);
    if (result == CL_SUCCESS)
        result = clEnqueueFillBuffer(device->setup, *memory, &zero, 1, 0, bytes, 0, NULL, NULL);
    return opencl_status(result, "allocating device memory");
}

ph_status device_upload(const struct device *device, const void *data, size_t bytes, cl_mem *memory)
{
    cl_int result = CL_SUCCESS;
    *memory = create_buffer(device, bytes, &result);
    if (result == CL_SUCCESS)
        result =
            clEnqueueWriteBuffer(device->setup, *memory, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
    return opencl_status(result, "uploading a table");
}

void release_memory(cl_mem *memory)
{
    if (*memory)
        clReleaseMemObject(*memory);
    *memory = NULL;
}

ph_status pinned_create(const struct device *device, size_t bytes, struct pinned *pinned)
{
    cl_int result = CL_SUCCESS;
    *pinned = (struct pinned){0};
    pinned->memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                    bytes, NULL, &result);
    if (result == CL_SUCCESS)
        pinned->data =
            clEnqueueMapBuffer(device->setup, pinned->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                               0, bytes, 0, NULL, NULL, &result);
    if (result != CL_SUCCESS) {
        release_memory(&pinned->memory);
        return opencl_status(result, "allocating pinned memory");
    }
    pinned->bytes = bytes;
    memset(pinned->data, 0, bytes);
    return PH_OK;
}

void pinned_destroy(const struct device *device, struct pinned *pinned)
{
    if (pinned->data) {
        clEnqueueUnmapMemObject(device->setup, pinned->memory, pinned->data, 0, NULL, NULL);
        clFinish(device->setup);
    }
    release_memory(&pinned->memory);
    *pinned = (struct pinned){0};
}

/* handle-types [TYPE...]: prints the route to a device like Intel's, which lists only
 * cl_khr_external_memory and imports these types of handle. With none, the query fails. */
#include "../hosts/faults/opencl.h"

#include <pinhole/interop.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TYPES = 8, INTEL_VENDOR = 0x8086 };

static cl_external_memory_handle_type_khr types[MAX_TYPES];
static size_t type_count;
static cl_mem_properties buffers_type;

static cl_int answer(const void *data, size_t bytes, size_t room, void *value, size_t *size)
{
    if (!bytes || (value && bytes > room))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, bytes);
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
__typeof__(clGetDeviceInfo) __real_clGetDeviceInfo;
__typeof__(clCreateBufferWithProperties) __real_clCreateBufferWithProperties;

cl_int __wrap_clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value,
                              size_t *size)
{
    static const char extensions[] = "cl_khr_device_uuid cl_khr_external_memory";
    switch (name) {
    case CL_DEVICE_EXTENSIONS: return answer(extensions, sizeof(extensions), room, value, size);
    case CL_DEVICE_VENDOR_ID:
        return answer(&(cl_uint){INTEL_VENDOR}, sizeof(cl_uint), room, value, size);
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return answer(types, type_count * sizeof(types[0]), room, value, size);
    default: return __real_clGetDeviceInfo(device, name, room, value, size);
    }
}

cl_mem __wrap_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, size_t bytes, void *host,
                                           cl_int *result)
{
    buffers_type = properties[0];
    return __real_clCreateBufferWithProperties(context, properties, flags, bytes, host, result);
}
/* NOLINTEND(bugprone-reserved-identifier) */

int main(int count, char **arguments)
{
    EXPECT(count <= MAX_TYPES);
    for (int i = 1; i < count; i++)
        types[type_count++] = (cl_uint)strtoul(arguments[i], NULL, 0);

    cl_device_id devices[CARDS];
    cl_uint device_count = 0;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, CARDS, devices, &device_count);
    cl_context context = clCreateContext(NULL, 1, devices, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, NULL);
    ph_interop *interop = NULL;
    if (ph_interop_create(&(ph_interop_desc){.cl_queue = queue}, &interop) < 0)
        give_up("%s", ph_interop_error());
    printf("%s %d\n", ph_route_name(ph_interop_describe(interop)->route), (int)buffers_type);
    ph_interop_destroy(interop);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    EXPECT(live_objects == 0);
    return 0;
}

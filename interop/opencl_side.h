/* What an OpenCL device is, and what it can import. */
#ifndef INTEROP_OPENCL_SIDE_H
#define INTEROP_OPENCL_SIDE_H

#include <pinhole/interop.h>

#include <stdbool.h>

struct opencl_side {
    cl_command_queue queue;
    cl_context context;
    cl_platform_id platform;
    cl_uint vendor; /* its PCI number, as Vulkan gives it too */
    bool is_nvidia, has_uuid, shares_host_memory;
    bool imports_opaque, imports_dma_buf, imports_semaphores;
    uint8_t uuid[VK_UUID_SIZE];
};

/* Fills all but `queue`, which is for whoever retains it. */
bool describe_opencl(cl_command_queue queue, struct opencl_side *side);

#endif

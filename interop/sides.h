/* A ph_interop's two sides, OpenCL's and Vulkan's, and what they have in common. */
#ifndef INTEROP_SIDES_H
#define INTEROP_SIDES_H

#include "choice.h"
#include "opencl_side.h"

#include <CL/cl_ext.h>

struct ph_interop {
    ph_interop_info info;
    ph_vulkan vk;
    bool owns_vulkan;
    VkCommandPool pool;
    VkPhysicalDeviceProperties properties;
    struct opencl_side cl;
    char passed[PASSED_BYTES];
    long long fast_hand_overs; /* see leak.h */

    /* What both sides have. */
    VkExternalMemoryHandleTypeFlagBits handle_type; /* 0 for none */
    bool has_semaphores, imports_host_memory;
    clEnqueueAcquireExternalMemObjectsKHR_fn acquire;
    clEnqueueReleaseExternalMemObjectsKHR_fn release;
    clCreateSemaphoreWithPropertiesKHR_fn create_semaphore;
    clEnqueueWaitSemaphoresKHR_fn wait_semaphores;
    clEnqueueSignalSemaphoresKHR_fn signal_semaphores;
    clReleaseSemaphoreKHR_fn release_semaphore;
};

/* Makes an instance that lasts as long as the process. */
bool keep_vulkan_loaded(void);
/* Opens both sides, with no route chosen. */
bool interop_open(const ph_interop_desc *desc, ph_interop **result);

#endif

/* Finding the Vulkan device that goes with an OpenCL device. The two APIs may list them in any
 * order, so only a UUID proves that they are one. */
#ifndef INTEROP_PAIR_H
#define INTEROP_PAIR_H

#include "opencl_side.h"

enum { MAX_DEVICES = 32 };

struct device_list {
    uint32_t count;
    VkPhysicalDevice handles[MAX_DEVICES];
};

/* Those of Vulkan 1.1 or later. It fails if there is none. */
bool list_devices(VkInstance instance, struct device_list *devices);
bool has_uuid(VkPhysicalDevice device, const uint8_t uuid[VK_UUID_SIZE]);
bool is_same_device(const struct opencl_side *side, VkPhysicalDevice device);

#endif

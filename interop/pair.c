#include "pair.h"

#include "error.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>

bool list_devices(VkInstance instance, struct device_list *devices)
{
    uint32_t total = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(instance, &total, devices->handles) < VK_SUCCESS)
        total = 0;
    devices->count = 0;
    for (uint32_t i = 0; i < total; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices->handles[i], &properties);
        if (properties.apiVersion >= VK_API_VERSION_1_1)
            devices->handles[devices->count++] = devices->handles[i];
    }
    return devices->count || fail("there is no Vulkan 1.1 device; install your GPU's Vulkan "
                                  "driver, or mesa-vulkan-drivers to draw on the CPU");
}

bool has_uuid(VkPhysicalDevice device, const uint8_t uuid[VK_UUID_SIZE])
{
    VkPhysicalDeviceIDProperties identity = {.sType =
                                                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    vkGetPhysicalDeviceProperties2(
        device, &(VkPhysicalDeviceProperties2){
                    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &identity});
    return memcmp(uuid, identity.deviceUUID, VK_UUID_SIZE) == 0;
}

bool is_same_device(const struct opencl_side *side, VkPhysicalDevice device)
{
    return side->has_uuid && has_uuid(device, side->uuid);
}

static int suitability(const struct opencl_side *side, VkPhysicalDevice device)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return 8 * is_same_device(side, device) + 4 * (properties.vendorID == side->vendor) +
           2 * (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) +
           (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
}

static bool list_extensions(VkPhysicalDevice device, const char **names, uint32_t *count)
{
    const char *const useful_extensions[] = {
        opaque.vulkan_memory_extension,
        opaque.vulkan_semaphore_extension,
        "VK_EXT_external_memory_dma_buf",
        "VK_EXT_external_memory_host",
    };
    uint32_t total = 0;
    TRY_VK(vkEnumerateDeviceExtensionProperties(device, NULL, &total, NULL));
    VkExtensionProperties *all = calloc(total + 1, sizeof(*all));
    if (!all)
        return fail("out of memory");
    const VkResult result = vkEnumerateDeviceExtensionProperties(device, NULL, &total, all);
    *count = 0;
    for (uint32_t i = 0; i < total; i++)
        for (uint32_t j = 0; j < COUNT_OF(useful_extensions); j++)
            if (strcmp(all[i].extensionName, useful_extensions[j]) == 0)
                names[(*count)++] = useful_extensions[j];
    free(all);
    return vulkan_ok(result, "vkEnumerateDeviceExtensionProperties");
}

static bool suggest(VkInstance instance, cl_command_queue queue, VkPhysicalDevice *best,
                    const char **extensions, uint32_t *extension_count)
{
    struct opencl_side side = {0};
    struct device_list devices;
    REQUIRE(describe_opencl(queue, &side) && list_devices(instance, &devices));
    *best = devices.handles[0];
    for (uint32_t i = 1; i < devices.count; i++)
        if (suitability(&side, devices.handles[i]) > suitability(&side, *best))
            *best = devices.handles[i];
    return list_extensions(*best, extensions, extension_count);
}

int32_t ph_interop_suggest(VkInstance instance, cl_command_queue cl_queue,
                           VkPhysicalDevice *physical_device,
                           const char *extensions[PH_INTEROP_MAX_EXTENSIONS],
                           uint32_t *extension_count)
{
    if (!instance || !physical_device || !extensions || !extension_count)
        return status_of(fail("%s() was given NULL", __func__));
    return status_of(suggest(instance, cl_queue, physical_device, extensions, extension_count));
}

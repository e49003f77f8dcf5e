/* Finding the Vulkan device that goes with an OpenCL device. The two APIs may list them in any
 * order, so only a UUID proves that they are one. */
#include "internal.h"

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

static bool read_extensions(cl_device_id device, struct opencl_side *side)
{
    size_t size = 0;
    TRY_CL(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size));
    char *names = calloc(1, size + 1);
    if (!names)
        return fail("out of memory");
    const cl_int result = clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, names, NULL);
    side->imports_opaque = strstr(names, opaque.opencl_memory_extension);
    side->imports_dma_buf = strstr(names, "cl_khr_external_memory_dma_buf");
    side->imports_semaphores = strstr(names, opaque.opencl_semaphore_extension);
    side->has_uuid = strstr(names, "cl_khr_device_uuid");
    free(names);
    REQUIRE(opencl_ok(result, "clGetDeviceInfo"));
    if (side->has_uuid)
        TRY_CL(clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, VK_UUID_SIZE, side->uuid, NULL));
    return true;
}

bool describe_opencl(cl_command_queue queue, struct opencl_side *side)
{
    cl_device_id device = NULL;
    cl_bool is_unified = CL_FALSE;
    if (!queue)
        return fail("an OpenCL queue is needed");
    TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));
    TRY_CL(
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &side->context, NULL));
    TRY_CL(
        clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &side->platform, NULL));
    TRY_CL(clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof(cl_uint), &side->vendor, NULL));
    clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(is_unified), &is_unified, NULL);
    side->shares_host_memory = is_unified;
    return read_extensions(device, side);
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

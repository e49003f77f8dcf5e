/* The Vulkan driver's devices, windows and memory. */
#include "vulkan.h"

#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters, bugprone-macro-parentheses) */
#define CALLBACKS const VkAllocationCallbacks *callbacks

/* A failed call's result is undefined, so it is made something that cannot be destroyed. */
#define MAY_SPOIL(result)                                                                          \
    *(result) = (void *)&rubbish;                                                                  \
    MAY_FAIL()

#define DESTROY(name, type)                                                                        \
    void name(VkDevice device, type handle, CALLBACKS)                                             \
    {                                                                                              \
        object_of(device);                                                                         \
        object_release(handle);                                                                    \
    }

#define CREATE_AND_DESTROY(name, setup)                                                            \
    VkResult vkCreate##name(VkDevice device, const Vk##name##CreateInfo *info, CALLBACKS,          \
                            Vk##name *result)                                                      \
    {                                                                                              \
        MAY_SPOIL(result);                                                                         \
        struct object *object = object_create(0);                                                  \
        setup;                                                                                     \
        *result = (Vk##name)object;                                                                \
        return VK_SUCCESS;                                                                         \
    }                                                                                              \
    DESTROY(vkDestroy##name, Vk##name)

static struct object rubbish;
static uint8_t cards[CARDS] = {1, 0};

static void describe_image(struct object *image, VkExtent3D size)
{
    image->pitch = (size_t)size.width * TEXEL_BYTES;
    image->rows = size.height;
    image->bytes = image->pitch * image->rows;
}

CREATE_AND_DESTROY(Buffer, object->bytes = info->size)
CREATE_AND_DESTROY(Image, describe_image(object, info->extent))
CREATE_AND_DESTROY(ImageView, object_of(info->image))
CREATE_AND_DESTROY(CommandPool, object_of(device))
CREATE_AND_DESTROY(DescriptorPool, object_of(device))
CREATE_AND_DESTROY(DescriptorSetLayout, object_of(device))
CREATE_AND_DESTROY(Fence, object_of(device))
CREATE_AND_DESTROY(Framebuffer, object_of(info->pAttachments[0]))
CREATE_AND_DESTROY(PipelineLayout, object_of(device))
CREATE_AND_DESTROY(RenderPass, object_of(device))
CREATE_AND_DESTROY(Sampler, object_of(device))
CREATE_AND_DESTROY(Semaphore, object_of(device))
CREATE_AND_DESTROY(ShaderModule, object_of(device))
DESTROY(vkDestroyPipeline, VkPipeline)
DESTROY(vkDestroySwapchainKHR, VkSwapchainKHR)
DESTROY(vkFreeMemory, VkDeviceMemory)

VkResult vkCreateInstance(const VkInstanceCreateInfo *info, CALLBACKS, VkInstance *instance)
{
    MAY_SPOIL(instance);
    *instance = object_create(0);
    return VK_SUCCESS;
}

void vkDestroyInstance(VkInstance instance, CALLBACKS)
{
    object_release(instance);
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices)
{
    MAY_FAIL();
    for (*count = 0; *count < CARDS; ++*count)
        devices[*count] = (VkPhysicalDevice)&cards[*count];
    return VK_SUCCESS;
}

void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties)
{
    *properties = (VkPhysicalDeviceProperties){.apiVersion = VK_API_VERSION_1_1};
    snprintf(properties->deviceName, sizeof(properties->deviceName), "Card %d", *(uint8_t *)device);
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *all)
{
    VkPhysicalDeviceIDProperties *identity = all->pNext;
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT *host = all->pNext;
    if (identity->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES)
        identity->deviceUUID[0] = *(uint8_t *)device;
    else
        host->minImportedHostPointerAlignment = 64;
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer,
                                              uint32_t *count, VkExtensionProperties *extensions)
{
    static const VkExtensionProperties all[] = {{"VK_KHR_external_memory_fd", 1},
                                                {"VK_KHR_external_semaphore_fd", 1},
                                                {"VK_EXT_external_memory_dma_buf", 1},
                                                {"VK_EXT_external_memory_host", 1}};
    MAY_FAIL();
    *count = sizeof(all) / sizeof(all[0]);
    if (extensions)
        memcpy(extensions, all, sizeof(all));
    return VK_SUCCESS;
}

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                              VkQueueFamilyProperties *families)
{
    *count = 1;
    families->queueFlags = VK_QUEUE_GRAPHICS_BIT;
}

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                         VkPhysicalDeviceMemoryProperties *kinds)
{
    *kinds = (VkPhysicalDeviceMemoryProperties){1, .memoryTypes[0].propertyFlags = ~0U};
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice device, VkFormat format,
                                                  VkImageType type, VkImageTiling tiling,
                                                  VkImageUsageFlags usage, VkImageCreateFlags flags,
                                                  VkImageFormatProperties *limits)
{
    MAY_FAIL();
    limits->maxExtent = (VkExtent3D){4096, 4096, 1};
    return VK_SUCCESS;
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, CALLBACKS,
                        VkDevice *device)
{
    MAY_SPOIL(device);
    *device = object_create(0);
    opengl_card = *(uint8_t *)physical;
    return VK_SUCCESS;
}

void vkDestroyDevice(VkDevice device, CALLBACKS)
{
    object_release(device);
}

void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue)
{
    *queue = (VkQueue)device;
}

VkResult vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo *info, CALLBACKS,
                                   VkPipeline *pipeline)
{
    *pipeline = VK_NULL_HANDLE;
    MAY_FAIL();
    *pipeline = object_create(0);
    return VK_SUCCESS;
}

VkResult vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                  VkDescriptorSet *set)
{
    *set = VK_NULL_HANDLE;
    MAY_FAIL();
    *set = (VkDescriptorSet)info->descriptorPool;
    return VK_SUCCESS;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, CALLBACKS,
                          VkDeviceMemory *memory)
{
    const VkImportMemoryHostPointerInfoEXT *host = info->pNext;
    const bool imports =
        host && host->sType == VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT;
    MAY_SPOIL(memory);
    *memory = object_create(imports ? 0 : info->allocationSize);
    if (imports)
        object_of(*memory)->data = host->pHostPointer;
    return VK_SUCCESS;
}

VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                     VkDeviceSize bytes, VkMemoryMapFlags flags, void **mapped)
{
    MAY_SPOIL(mapped);
    *mapped = object_of(memory)->data;
    return VK_SUCCESS;
}

#define HAS_MEMORY(name)                                                                           \
    void vkGet##name##MemoryRequirements(VkDevice device, Vk##name handle,                         \
                                         VkMemoryRequirements *needs)                              \
    {                                                                                              \
        *needs = (VkMemoryRequirements){object_of(handle)->bytes, 1, 1};                           \
    }                                                                                              \
    VkResult vkBind##name##Memory(VkDevice device, Vk##name handle, VkDeviceMemory memory,         \
                                  VkDeviceSize offset)                                             \
    {                                                                                              \
        MAY_FAIL();                                                                                \
        object_of(handle)->data = object_of(memory)->data;                                         \
        return VK_SUCCESS;                                                                         \
    }

HAS_MEMORY(Buffer)
HAS_MEMORY(Image)

void vkGetImageSubresourceLayout(VkDevice device, VkImage image, const VkImageSubresource *part,
                                 VkSubresourceLayout *layout)
{
    *layout = (VkSubresourceLayout){.rowPitch = object_of(image)->pitch};
}

static VkResult export_memory(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *descriptor)
{
    MAY_FAIL();
    *descriptor = object_export(info->memory);
    return VK_SUCCESS;
}

static VkResult export_semaphore(VkDevice device, const VkSemaphoreGetFdInfoKHR *info,
                                 int *descriptor)
{
    MAY_FAIL();
    *descriptor = object_export(info->semaphore);
    return VK_SUCCESS;
}

static VkResult examine_pages(VkDevice device, VkExternalMemoryHandleTypeFlagBits type,
                              const void *pages, VkMemoryHostPointerPropertiesEXT *fits)
{
    MAY_FAIL();
    fits->memoryTypeBits = 1;
    return VK_SUCCESS;
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name)
{
    return must_fail(VULKAN, __func__)   ? NULL
           : strstr(name, "MemoryFd")    ? (PFN_vkVoidFunction)export_memory
           : strstr(name, "SemaphoreFd") ? (PFN_vkVoidFunction)export_semaphore
                                         : (PFN_vkVoidFunction)examine_pages;
}

VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice device, uint32_t family,
                                              VkSurfaceKHR surface, VkBool32 *is_supported)
{
    MAY_FAIL();
    *is_supported = VK_TRUE;
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice device, VkSurfaceKHR surface,
                                              uint32_t *count, VkSurfaceFormatKHR *formats)
{
    MAY_FAIL();
    *count = 1;
    *formats = (VkSurfaceFormatKHR){.format = VK_FORMAT_B8G8R8A8_UNORM};
    return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice device, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR *can)
{
    MAY_FAIL();
    *can = (VkSurfaceCapabilitiesKHR){.minImageCount = 1, .maxImageExtent = {4096, 4096}};
    return VK_SUCCESS;
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info, CALLBACKS,
                              VkSwapchainKHR *swapchain)
{
    MAY_SPOIL(swapchain);
    *swapchain = object_create(0);
    return VK_SUCCESS;
}

VkResult vkGetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR swapchain, uint32_t *count,
                                 VkImage *images)
{
    MAY_FAIL();
    *count = 1;
    if (images)
        *images = (VkImage)swapchain;
    return VK_SUCCESS;
}
/* NOLINTEND(misc-unused-parameters, bugprone-macro-parentheses) */

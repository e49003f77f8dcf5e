#include "objects.h"

#include "error.h"

#include <string.h>

const struct texture_format *find_format(VkFormat format)
{
    static const struct texture_format formats[] = {
        {VK_FORMAT_R8_UNORM, {CL_R, CL_UNORM_INT8}, 1},
        {VK_FORMAT_R16_UNORM, {CL_R, CL_UNORM_INT16}, 2},
        {VK_FORMAT_R32_SFLOAT, {CL_R, CL_FLOAT}, 4},
        {VK_FORMAT_R32G32_SFLOAT, {CL_RG, CL_FLOAT}, 8},
        {VK_FORMAT_R8G8B8A8_UNORM, {CL_RGBA, CL_UNORM_INT8}, 4},
        {VK_FORMAT_B8G8R8A8_UNORM, {CL_BGRA, CL_UNORM_INT8}, 4},
        {VK_FORMAT_R16G16B16A16_UNORM, {CL_RGBA, CL_UNORM_INT16}, 8},
        {VK_FORMAT_R16G16B16A16_SFLOAT, {CL_RGBA, CL_HALF_FLOAT}, 8},
        {VK_FORMAT_R32G32B32A32_SFLOAT, {CL_RGBA, CL_FLOAT}, 16},
    };
    for (uint32_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].vulkan == format)
            return &formats[i];
    return NULL;
}

bool allocate_memory(const ph_interop *interop, VkMemoryRequirements needs,
                     VkMemoryPropertyFlags wanted, const void *chain, VkDeviceMemory *memory)
{
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(interop->vk.physical_device, &kinds);
    for (uint32_t i = 0; i < kinds.memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1) ||
            (kinds.memoryTypes[i].propertyFlags & wanted) != wanted)
            continue;
        const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, chain,
                                                 needs.size, i};
        TRY_CREATE(vkAllocateMemory, interop->vk.device, &allocation, memory);
        return true;
    }
    return fail("Vulkan has no suitable kind of memory");
}

/* An import has no offset, so what is exported has an allocation to itself. */
static bool allocate_dedicated(const ph_interop *interop, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags wanted, VkImage image, VkBuffer buffer,
                               VkExternalMemoryHandleTypeFlags external, VkDeviceMemory *memory)
{
    const VkMemoryDedicatedAllocateInfo dedicated = {
        VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, NULL, image, buffer};
    const VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                 &dedicated, external};
    return allocate_memory(interop, needs, wanted, external ? &exported : NULL, memory);
}

bool image_create_unbound(const ph_interop *interop, struct image *image, VkImageTiling tiling,
                          VkImageUsageFlags usage, VkExternalMemoryHandleTypeFlags external)
{
    const VkExternalMemoryImageCreateInfo shared = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, NULL, external};
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = external ? &shared : NULL,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = image->format,
        .extent = {image->width, image->height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = tiling,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    VkImageFormatProperties limits;
    if (vkGetPhysicalDeviceImageFormatProperties(interop->vk.physical_device, info.format,
                                                 info.imageType, tiling, info.usage, 0, &limits))
        return fail("the Vulkan device has no such texture in format %d", info.format);
    if (image->width > limits.maxExtent.width || image->height > limits.maxExtent.height)
        return fail("%ux%u is past the Vulkan device's limit of %ux%u", image->width, image->height,
                    limits.maxExtent.width, limits.maxExtent.height);
    TRY_CREATE(vkCreateImage, interop->vk.device, &info, &image->handle);
    return true;
}

bool image_bind(const ph_interop *interop, struct image *image)
{
    const VkComponentMapping grey = {VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_R,
                                     VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_ONE};
    const bool is_grey = find_format(image->format)->opencl.image_channel_order == CL_R;
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = image->format,
        .components = is_grey ? grey : (VkComponentMapping){0},
        .subresourceRange = WHOLE_IMAGE,
    };
    TRY_VK(vkBindImageMemory(interop->vk.device, image->handle, image->memory, 0));
    TRY_CREATE(vkCreateImageView, interop->vk.device, &view, &image->view);
    return true;
}

bool image_allocate(const ph_interop *interop, struct image *image, VkMemoryPropertyFlags wanted,
                    VkExternalMemoryHandleTypeFlags external)
{
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(interop->vk.device, image->handle, &needs);
    return allocate_dedicated(interop, needs, wanted, image->handle, VK_NULL_HANDLE, external,
                              &image->memory) &&
           image_bind(interop, image);
}

bool image_create(const ph_interop *interop, struct image *image, VkImageUsageFlags usage,
                  VkExternalMemoryHandleTypeFlags external)
{
    return image_create_unbound(interop, image, VK_IMAGE_TILING_OPTIMAL, usage, external) &&
           image_allocate(interop, image, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, external);
}

void image_destroy(const ph_interop *interop, struct image *image)
{
    vkDestroyImageView(interop->vk.device, image->view, NULL);
    vkDestroyImage(interop->vk.device, image->handle, NULL);
    vkFreeMemory(interop->vk.device, image->memory, NULL);
    *image = (struct image){0};
}

bool image_download(const ph_interop *interop, const struct image *image, void *pixels)
{
    const size_t bytes = (size_t)image->width * image->height * find_format(image->format)->bytes;
    const VkBufferImageCopy whole = {.imageSubresource = FIRST_LAYER,
                                     .imageExtent = {image->width, image->height, 1}};
    struct buffer buffer = {0};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    bool done = buffer_create(interop, &buffer, bytes, 0) && commands_create(interop, &commands) &&
                commands_begin(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    if (done) {
        barrier(commands, VK_NULL_HANDLE, 0, 0);
        vkCmdCopyImageToBuffer(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, buffer.handle, 1,
                               &whole);
        vkCmdPipelineBarrier(
            commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
            &(VkMemoryBarrier){VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT},
            0, NULL, 0, NULL);
        done = commands_run(interop, commands);
    }
    if (done)
        memcpy(pixels, buffer.mapped, bytes);
    commands_destroy(interop, commands);
    buffer_destroy(interop, &buffer);
    return done;
}

bool buffer_create_unbound(const ph_interop *interop, struct buffer *buffer, VkDeviceSize bytes,
                           VkExternalMemoryHandleTypeFlags external, VkMemoryRequirements *needs)
{
    const VkExternalMemoryBufferCreateInfo shared = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, external};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = external ? &shared : NULL,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    TRY_CREATE(vkCreateBuffer, interop->vk.device, &info, &buffer->handle);
    vkGetBufferMemoryRequirements(interop->vk.device, buffer->handle, needs);
    return true;
}

bool buffer_create(const ph_interop *interop, struct buffer *buffer, VkDeviceSize bytes,
                   VkExternalMemoryHandleTypeFlags external)
{
    VkDevice device = interop->vk.device;
    VkMemoryRequirements needs;
    REQUIRE(buffer_create_unbound(interop, buffer, bytes, external, &needs));
    if (external) {
        REQUIRE(allocate_dedicated(interop, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                   VK_NULL_HANDLE, buffer->handle, external, &buffer->memory));
    } else {
        REQUIRE(allocate_memory(interop, needs,
                                VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                NULL, &buffer->memory));
        TRY_VK(vkMapMemory(device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped));
    }
    TRY_VK(vkBindBufferMemory(device, buffer->handle, buffer->memory, 0));
    return true;
}

void buffer_destroy(const ph_interop *interop, struct buffer *buffer)
{
    vkDestroyBuffer(interop->vk.device, buffer->handle, NULL);
    vkFreeMemory(interop->vk.device, buffer->memory, NULL);
    *buffer = (struct buffer){0};
}

bool commands_create(const ph_interop *interop, VkCommandBuffer *commands)
{
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              interop->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    TRY_VK(vkAllocateCommandBuffers(interop->vk.device, &info, commands));
    return true;
}

bool commands_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage)
{
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, usage,
                                           NULL};
    TRY_VK(vkBeginCommandBuffer(commands, &info));
    return true;
}

bool commands_run(const ph_interop *interop, VkCommandBuffer commands)
{
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    TRY_VK(vkEndCommandBuffer(commands));
    TRY_VK(vkQueueSubmit(interop->vk.queue, 1, &submit, VK_NULL_HANDLE));
    TRY_VK(vkQueueWaitIdle(interop->vk.queue));
    return true;
}

void commands_destroy(const ph_interop *interop, VkCommandBuffer commands)
{
    if (commands)
        vkFreeCommandBuffers(interop->vk.device, interop->pool, 1, &commands);
}

void barrier(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to)
{
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, any, any};
    const VkImageMemoryBarrier layout = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         NULL,
                                         any,
                                         any,
                                         from,
                                         to,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         image,
                                         WHOLE_IMAGE};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, !image, &memory, 0, NULL,
                         image != VK_NULL_HANDLE, &layout);
}

bool fence_create(const ph_interop *interop, VkFence *fence)
{
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    TRY_CREATE(vkCreateFence, interop->vk.device, &info, fence);
    return true;
}

bool fence_consume(const ph_interop *interop, VkFence fence)
{
    TRY_VK(vkWaitForFences(interop->vk.device, 1, &fence, VK_TRUE, UINT64_MAX));
    TRY_VK(vkResetFences(interop->vk.device, 1, &fence));
    return true;
}

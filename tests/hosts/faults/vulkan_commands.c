/* The Vulkan driver's queue, which does its work at once. Of all commands, only copies have any. */
#include "vulkan.h"

/* NOLINTBEGIN(misc-unused-parameters) */
#define IGNORED(name, ...)                                                                         \
    void name(VkCommandBuffer commands, __VA_ARGS__)                                               \
    {                                                                                              \
        object_of(commands);                                                                       \
    }

IGNORED(vkCmdBeginRenderPass, const VkRenderPassBeginInfo *pass, VkSubpassContents contents)
IGNORED(vkCmdBindDescriptorSets, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
        uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets)
IGNORED(vkCmdBindPipeline, VkPipelineBindPoint point, VkPipeline pipeline)
IGNORED(vkCmdBlitImage, VkImage from, VkImageLayout from_layout, VkImage to,
        VkImageLayout to_layout, uint32_t count, const VkImageBlit *regions, VkFilter filter)
IGNORED(vkCmdDraw, uint32_t vertices, uint32_t instances, uint32_t vertex, uint32_t instance)
IGNORED(vkCmdDrawIndirect, VkBuffer buffer, VkDeviceSize offset, uint32_t count, uint32_t stride)
IGNORED(vkCmdPipelineBarrier, VkPipelineStageFlags from, VkPipelineStageFlags to,
        VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
        uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
        const VkImageMemoryBarrier *images)
IGNORED(vkCmdPushConstants, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset,
        uint32_t bytes, const void *values)
IGNORED(vkCmdSetScissor, uint32_t first, uint32_t count, const VkRect2D *scissors)
IGNORED(vkCmdSetViewport, uint32_t first, uint32_t count, const VkViewport *viewports)

void vkCmdEndRenderPass(VkCommandBuffer commands)
{
    object_of(commands);
}

void vkUpdateDescriptorSets(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes,
                            uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
    object_of(writes[0].pImageInfo->imageView);
}

VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                  VkCommandBuffer *commands)
{
    *commands = VK_NULL_HANDLE;
    MAY_FAIL();
    *commands = object_create(0);
    return VK_SUCCESS;
}

void vkFreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer *commands)
{
    object_release(*commands);
}

VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    MAY_FAIL();
    object_of(commands)->copy_from = NULL;
    return VK_SUCCESS;
}

VkResult vkEndCommandBuffer(VkCommandBuffer commands)
{
    MAY_FAIL();
    return VK_SUCCESS;
}

static void record_copy(struct object *commands, const void *from, const void *to,
                        const VkBufferImageCopy *region)
{
    commands->copy_from = object_of(from);
    commands->copy_to = object_of(to);
    commands->buffer_pitch = (size_t)region->bufferRowLength * TEXEL_BYTES;
}

void vkCmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                            VkImageLayout layout, uint32_t count, const VkBufferImageCopy *region)
{
    record_copy(object_of(commands), buffer, image, region);
}

void vkCmdCopyImageToBuffer(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                            VkBuffer buffer, uint32_t count, const VkBufferImageCopy *region)
{
    record_copy(object_of(commands), image, buffer, region);
}

/* Only the image of the two has rows, and a download leaves no gaps between them. */
static void execute(const struct object *commands)
{
    const struct object *from = commands->copy_from;
    const struct object *to = commands->copy_to;
    if (from)
        copy_rectangle(to->data, 0, from->data, commands->buffer_pitch, from->pitch + to->pitch,
                       from->rows + to->rows);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence)
{
    MAY_FAIL();
    for (const VkSubmitInfo *submit = submits; submit < submits + count; submit++) {
        if (submit->waitSemaphoreCount)
            semaphore_wait(object_of(*submit->pWaitSemaphores));
        execute(object_of(*submit->pCommandBuffers));
        if (submit->signalSemaphoreCount)
            semaphore_signal(object_of(*submit->pSignalSemaphores));
    }
    if (fence)
        semaphore_signal(object_of(fence));
    return VK_SUCCESS;
}

VkResult vkQueueWaitIdle(VkQueue queue)
{
    MAY_FAIL();
    return VK_SUCCESS;
}

VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fence, VkBool32 all,
                         uint64_t timeout)
{
    MAY_FAIL();
    EXPECT(object_of(*fence)->is_signalled);
    return VK_SUCCESS;
}

VkResult vkResetFences(VkDevice device, uint32_t count, const VkFence *fence)
{
    MAY_FAIL();
    object_of(*fence)->is_signalled = false;
    return VK_SUCCESS;
}

/* A window has one image, so asking for a second would wait for ever. */
VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                               VkSemaphore ready, VkFence fence, uint32_t *index)
{
    MAY_FAIL();
    EXPECT(!object_of(swapchain)->is_acquired);
    object_of(swapchain)->is_acquired = true;
    semaphore_signal(object_of(ready));
    *index = 0;
    return VK_SUCCESS;
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    MAY_FAIL();
    semaphore_wait(object_of(*info->pWaitSemaphores));
    object_of(*info->pSwapchains)->is_acquired = false;
    return VK_SUCCESS;
}
/* NOLINTEND(misc-unused-parameters) */

#include "swapchain.h"

#include "error.h"

enum { MAX_SURFACE_FORMATS = 256 };

/* The picture's values are already encoded for the screen, so an sRGB format would do it twice. */
static bool choose_format(const ph_interop *interop, VkSurfaceKHR surface,
                          VkSurfaceFormatKHR *format)
{
    VkSurfaceFormatKHR formats[MAX_SURFACE_FORMATS];
    uint32_t count = MAX_SURFACE_FORMATS;
    TRY_VK(vkGetPhysicalDeviceSurfaceFormatsKHR(interop->vk.physical_device, surface, &count,
                                                formats));
    *format = formats[0];
    for (uint32_t i = count; i-- > 0;)
        if (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM || formats[i].format == PICTURE_FORMAT)
            *format = formats[i];
    return true;
}

static uint32_t within(uint32_t number, uint32_t lowest, uint32_t highest)
{
    return number < lowest ? lowest : number > highest ? highest : number;
}

static bool recreate(const ph_interop *interop, struct swapchain *swapchain, VkExtent2D size)
{
    VkDevice device = interop->vk.device;
    VkSurfaceCapabilitiesKHR can;
    VkSurfaceFormatKHR format;
    TRY_VK(vkQueueWaitIdle(interop->vk.queue));
    swapchain_destroy(interop, swapchain);
    REQUIRE(choose_format(interop, swapchain->surface, &format));
    TRY_VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(interop->vk.physical_device,
                                                     swapchain->surface, &can));
    swapchain->asked = size;
    swapchain->extent.width =
        within(size.width, can.minImageExtent.width, can.maxImageExtent.width);
    swapchain->extent.height =
        within(size.height, can.minImageExtent.height, can.maxImageExtent.height);
    if (!swapchain->extent.width || !swapchain->extent.height)
        return true; /* minimised */

    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .minImageCount = can.minImageCount,
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = swapchain->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = can.currentTransform,
        .compositeAlpha = can.supportedCompositeAlpha & -can.supportedCompositeAlpha,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
    };
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    uint32_t count = 0;
    VkSwapchainKHR made = VK_NULL_HANDLE;
    const VkResult result = vkCreateSwapchainKHR(device, &info, NULL, &made);
    if (result == VK_ERROR_UNKNOWN) /* NVIDIA's answer, after it has said that it can */
        return fail("%s cannot draw in this window; is the display a virtual or remote one?",
                    interop->properties.deviceName);
    REQUIRE(vulkan_ok(result, "vkCreateSwapchainKHR"));
    swapchain->handle = made;
    TRY_VK(vkGetSwapchainImagesKHR(device, swapchain->handle, &count, NULL));
    if (count > MAX_SWAPCHAIN_IMAGES)
        return fail("the window has %u images, past the limit of %d", count, MAX_SWAPCHAIN_IMAGES);
    TRY_VK(vkGetSwapchainImagesKHR(device, swapchain->handle, &count, swapchain->images));
    for (; swapchain->count < count; swapchain->count++)
        TRY_CREATE(vkCreateSemaphore, device, &semaphore, &swapchain->drawn[swapchain->count]);
    swapchain->is_outdated = false;
    return true;
}

/* A window that has changed is no failure: the next frame fits it again. */
static bool note_result(struct swapchain *swapchain, VkResult result, const char *call)
{
    swapchain->is_outdated |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    return result == VK_ERROR_OUT_OF_DATE_KHR || vulkan_ok(result, call);
}

bool swapchain_acquire(const ph_interop *interop, struct swapchain *swapchain, VkExtent2D size,
                       VkSemaphore ready, bool *acquired)
{
    *acquired = swapchain->holds_current;
    if (*acquired)
        return true;
    if (!swapchain->handle || swapchain->is_outdated || size.width != swapchain->asked.width ||
        size.height != swapchain->asked.height)
        REQUIRE(recreate(interop, swapchain, size));
    if (!swapchain->handle)
        return true;
    const VkResult result = vkAcquireNextImageKHR(interop->vk.device, swapchain->handle, UINT64_MAX,
                                                  ready, VK_NULL_HANDLE, &swapchain->current);
    *acquired = swapchain->holds_current = result >= VK_SUCCESS;
    return note_result(swapchain, result, "vkAcquireNextImageKHR");
}

void swapchain_record_copy(const struct swapchain *swapchain, VkCommandBuffer commands,
                           const struct image *picture)
{
    VkImage shown = swapchain->images[swapchain->current];
    const VkImageBlit whole = {
        .srcSubresource = FIRST_LAYER,
        .srcOffsets[1] = {(int32_t)picture->width, (int32_t)picture->height, 1},
        .dstSubresource = FIRST_LAYER,
        .dstOffsets[1] = {(int32_t)swapchain->extent.width, (int32_t)swapchain->extent.height, 1},
    };
    barrier(commands, VK_NULL_HANDLE, 0, 0);
    barrier(commands, shown, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, picture->handle, VK_IMAGE_LAYOUT_GENERAL, shown,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole, VK_FILTER_NEAREST);
    barrier(commands, shown, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

bool swapchain_present(const ph_interop *interop, struct swapchain *swapchain)
{
    const VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->drawn[swapchain->current],
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->current,
    };
    const VkResult result = vkQueuePresentKHR(interop->vk.queue, &info);
    swapchain->holds_current = false;
    /* After any failure, only a new swapchain gets the image and its semaphore back. */
    swapchain->is_outdated |= result < VK_SUCCESS;
    return note_result(swapchain, result, "vkQueuePresentKHR");
}

void swapchain_destroy(const ph_interop *interop, struct swapchain *swapchain)
{
    for (uint32_t i = 0; i < swapchain->count; i++)
        vkDestroySemaphore(interop->vk.device, swapchain->drawn[i], NULL);
    if (swapchain->handle)
        vkDestroySwapchainKHR(interop->vk.device, swapchain->handle, NULL);
    *swapchain = (struct swapchain){.surface = swapchain->surface, .is_outdated = true};
}

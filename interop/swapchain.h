/* Getting the renderer's picture into a window, whatever size that has come to be. */
#ifndef INTEROP_SWAPCHAIN_H
#define INTEROP_SWAPCHAIN_H

#include "objects.h"

enum { MAX_SWAPCHAIN_IMAGES = 16 };

struct swapchain {
    VkSurfaceKHR surface;
    VkSwapchainKHR handle;
    VkExtent2D extent, asked;
    bool is_outdated;
    bool holds_current; /* acquired and not yet presented, also if that frame failed */
    uint32_t count, current;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore drawn[MAX_SWAPCHAIN_IMAGES];
};

/* Makes an image `current`. `*acquired` is false when the window can show nothing just now. */
bool swapchain_acquire(const ph_interop *interop, struct swapchain *swapchain, VkExtent2D size,
                       VkSemaphore ready, bool *acquired);
void swapchain_record_copy(const struct swapchain *swapchain, VkCommandBuffer commands,
                           const struct image *picture);
bool swapchain_present(const ph_interop *interop, struct swapchain *swapchain);
void swapchain_destroy(const ph_interop *interop, struct swapchain *swapchain);

#endif

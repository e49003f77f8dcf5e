/* Vulkan's images, buffers, commands and fences, as this library uses them. */
#ifndef INTEROP_OBJECTS_H
#define INTEROP_OBJECTS_H

#include "sides.h"

struct image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
    VkFormat format;
    uint32_t width, height;
};

struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped;
};

struct texture_format {
    VkFormat vulkan;
    cl_image_format opencl;
    uint32_t bytes;
};

/* NULL, with no message, for one that cannot be shared. */
const struct texture_format *find_format(VkFormat format);

/* `chain` is the allocation's pNext. */
bool allocate_memory(const ph_interop *interop, VkMemoryRequirements needs,
                     VkMemoryPropertyFlags wanted, const void *chain, VkDeviceMemory *memory);
/* These take the format and size from `image`. `external` may be 0. */
bool image_create_unbound(const ph_interop *interop, struct image *image, VkImageTiling tiling,
                          VkImageUsageFlags usage, VkExternalMemoryHandleTypeFlags external);
/* Gives an unbound image memory of its own. */
bool image_allocate(const ph_interop *interop, struct image *image, VkMemoryPropertyFlags wanted,
                    VkExternalMemoryHandleTypeFlags external);
bool image_bind(const ph_interop *interop, struct image *image);
bool image_create(const ph_interop *interop, struct image *image, VkImageUsageFlags usage,
                  VkExternalMemoryHandleTypeFlags external);
void image_destroy(const ph_interop *interop, struct image *image);
/* The image must be in the general layout. */
bool image_download(const ph_interop *interop, const struct image *image, void *pixels);

bool buffer_create_unbound(const ph_interop *interop, struct buffer *buffer, VkDeviceSize bytes,
                           VkExternalMemoryHandleTypeFlags external, VkMemoryRequirements *needs);
/* On the device if it is external, else mapped on the host. */
bool buffer_create(const ph_interop *interop, struct buffer *buffer, VkDeviceSize bytes,
                   VkExternalMemoryHandleTypeFlags external);
void buffer_destroy(const ph_interop *interop, struct buffer *buffer);

bool commands_create(const ph_interop *interop, VkCommandBuffer *commands);
bool commands_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags usage);
/* Ends and submits them, and waits. */
bool commands_run(const ph_interop *interop, VkCommandBuffer commands);
void commands_destroy(const ph_interop *interop, VkCommandBuffer commands);
/* Orders all earlier commands before all later ones. Without `image` it concerns all memory. */
void barrier(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
bool fence_create(const ph_interop *interop, VkFence *fence);
/* Waits for it and makes it ready for the next submit. */
bool fence_consume(const ph_interop *interop, VkFence fence);

/* That of what the renderer draws. */
#define PICTURE_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define WHOLE_IMAGE ((VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1})
#define FIRST_LAYER ((VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1})

#endif

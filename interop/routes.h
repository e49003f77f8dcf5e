/* The memory that each route puts behind a texture. */
#ifndef INTEROP_ROUTES_H
#define INTEROP_ROUTES_H

#include "objects.h"

struct semaphore {
    VkSemaphore vulkan;
    cl_semaphore_khr opencl;
};

/* One texture of a ring, or one buffer, whose image then has no format. */
struct slot {
    struct image image;
    struct buffer buffer; /* also on the routes that copy into the image */
    void *host;           /* pages of the host-memory route, until `memory` owns them */
    cl_mem memory;
    size_t stride, bytes;

    struct semaphore written, returned;
    VkFence fence; /* in place of `returned`, without semaphores */
    VkCommandBuffer take, give;
    enum {
        NOT_RETURNED,
        RETURNED_BY_SEMAPHORE,
        RETURNED_BY_FENCE
    } returning; /* and OpenCL has not yet waited for that */
};

/* Why the route cannot work between these devices, or NULL if it is worth a try. */
const char *route_obstacle(const ph_interop *interop, ph_route route);
bool route_imports(ph_route route);
/* Makes the memory of a slot that has its image's format and size, or else its `bytes`. */
bool route_create_memory(const ph_interop *interop, ph_route route, struct slot *slot);
/* The same for an image that OpenGL is to import and draw into. */
bool route_create_drawable(const ph_interop *interop, ph_route route, struct slot *slot);
/* Sets `stride` and `bytes` for a buffer of the image's size. */
void slot_align_rows(struct slot *slot);
/* Makes `memory` a buffer of `bytes` that is OpenCL's own, or over `pages` if the flags say so. */
bool slot_create_buffer(struct slot *slot, cl_context context, cl_mem_flags flags, void *pages);
bool semaphore_create(const ph_interop *interop, struct semaphore *semaphore);
void semaphore_destroy(const ph_interop *interop, const struct semaphore *semaphore);

#endif

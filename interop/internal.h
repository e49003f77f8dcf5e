/* What the interop library's files share. A function that returns false has left a message. */
#ifndef INTEROP_INTERNAL_H
#define INTEROP_INTERNAL_H

#include <pinhole/opengl.h>

#include <CL/cl_ext.h>
#include <stdbool.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* ---- error.c ------------------------------------------------------------------------------- */

bool fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool vulkan_ok(VkResult result, const char *call);
bool opencl_ok(cl_int result, const char *call);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return false;                                                                          \
    } while (0)
#define TRY_VK(call) REQUIRE(vulkan_ok((call), #call))
#define TRY_CL(call) REQUIRE(opencl_ok((call), #call))
/* A call that fails may leave anything in its result, which would later be destroyed. */
#define TRY_CREATE(function, owner, info, handle)                                                  \
    do {                                                                                           \
        if (!vulkan_ok(function(owner, info, NULL, handle), #function)) {                          \
            *(handle) = VK_NULL_HANDLE;                                                            \
            return false;                                                                          \
        }                                                                                          \
    } while (0)
#define FIND_VULKAN(name) ((PFN_##name)vkGetDeviceProcAddr(interop->vk.device, #name))

static inline int32_t status_of(bool succeeded)
{
    return succeeded ? 0 : -1;
}

/* ---- system.c ------------------------------------------------------------------------------ */

/* A file descriptor, or a Win32 handle. */
union handle {
    intptr_t number;
    void *pointer;
};

/* What each API calls this system's opaque handles. */
extern const struct handle_names {
    const char *vulkan_memory_extension, *vulkan_semaphore_extension;
    const char *opencl_memory_extension, *opencl_semaphore_extension;
    const char *opengl_memory_extension, *opengl_semaphore_extension;
    VkExternalMemoryHandleTypeFlagBits vulkan_memory;
    VkExternalSemaphoreHandleTypeFlagBits vulkan_semaphore;
    cl_uint opencl_memory, opencl_semaphore;
} opaque;

/* Each handle is for one import, and goes to finish_import() after it. */
bool export_memory(const ph_interop *interop, VkDeviceMemory memory,
                   VkExternalMemoryHandleTypeFlagBits type, union handle *handle);
bool export_semaphore(const ph_interop *interop, VkSemaphore semaphore, union handle *handle);
void opengl_import_memory(ph_opengl_loader load, uint32_t name, uint64_t bytes,
                          union handle handle);
void opengl_import_semaphore(ph_opengl_loader load, uint32_t name, union handle handle);
void finish_import(union handle handle, bool succeeded);

size_t page_size(void);
void *pages_allocate(size_t alignment, size_t bytes);
void pages_free(void *pages);

/* ---- leak.c -------------------------------------------------------------------------------- */

long long fast_hand_overs_allowed(void);
/* Returns false if this one must not acquire, release or use a semaphore in OpenCL. */
bool count_hand_over(const ph_interop *interop);

/* ---- pair.c: what each side can do --------------------------------------------------------- */

struct opencl_side {
    cl_command_queue queue;
    cl_context context;
    cl_platform_id platform;
    cl_uint vendor;
    bool has_uuid, shares_host_memory;
    bool imports_opaque, imports_dma_buf, imports_semaphores;
    uint8_t uuid[VK_UUID_SIZE];
};

enum { MAX_DEVICES = 32 };

struct device_list {
    uint32_t count;
    VkPhysicalDevice handles[MAX_DEVICES];
};

/* Those of Vulkan 1.1 or later. It fails if there is none. */
bool list_devices(VkInstance instance, struct device_list *devices);
bool describe_opencl(cl_command_queue queue, struct opencl_side *side);
bool has_uuid(VkPhysicalDevice device, const uint8_t uuid[VK_UUID_SIZE]);
bool is_same_device(const struct opencl_side *side, VkPhysicalDevice device);

/* ---- choice.c ------------------------------------------------------------------------------ */

/* An odd size, so that a wrong pitch or tiling shows. */
enum { PATTERN_WIDTH = 67, PATTERN_HEIGHT = 35 };

struct pattern {
    uint32_t rows[PATTERN_HEIGHT][PATTERN_WIDTH];
};

struct pattern pattern_make(uint32_t seed);
bool pattern_write(cl_command_queue queue, const ph_share_target *target,
                   const struct pattern *pattern);
bool pattern_read(cl_command_queue queue, const ph_share_target *target, struct pattern *pattern);
bool pattern_arrived(const struct pattern *sent, const struct pattern *received, const char *where);

enum { PASSED_BYTES = 1024 };

struct route_choice {
    ph_route route;
    bool require_zero_copy;
    bool (*try_route)(void *user, ph_route route);
    void *user;
    const char *device_name;
    char *passed; /* gets a line for each that fails */
};

/* Tries the route that is asked for, or each in turn until one works. */
bool choose_route(const struct route_choice *choice);

/* ---- interop.c ----------------------------------------------------------------------------- */

struct ph_interop {
    ph_interop_info info;
    ph_vulkan vk;
    bool owns_vulkan;
    VkCommandPool pool;
    VkPhysicalDeviceProperties properties;
    struct opencl_side cl;
    char passed[PASSED_BYTES];
    long long fast_hand_overs; /* the limit on those of the whole process */

    /* What both sides have. */
    VkExternalMemoryHandleTypeFlagBits handle_type; /* 0 for none */
    bool has_semaphores, imports_host_memory;
    clEnqueueAcquireExternalMemObjectsKHR_fn acquire;
    clEnqueueReleaseExternalMemObjectsKHR_fn release;
    clCreateSemaphoreWithPropertiesKHR_fn create_semaphore;
    clEnqueueWaitSemaphoresKHR_fn wait_semaphores;
    clEnqueueSignalSemaphoresKHR_fn signal_semaphores;
    clReleaseSemaphoreKHR_fn release_semaphore;
};

/* Makes an instance that lasts as long as the process. */
bool keep_vulkan_loaded(void);
/* Opens both sides, with no route chosen. */
bool interop_open(const ph_interop_desc *desc, ph_interop **result);

/* ---- objects.c: Vulkan's boilerplate ------------------------------------------------------- */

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

#define WHOLE_IMAGE ((VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1})
#define FIRST_LAYER ((VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1})

/* ---- routes.c ------------------------------------------------------------------------------ */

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

/* ---- swapchain.c --------------------------------------------------------------------------- */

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

/* ---- pipeline.c ---------------------------------------------------------------------------- */

#define PICTURE_FORMAT VK_FORMAT_R8G8B8A8_UNORM

struct pipeline {
    VkRenderPass pass;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline show, rings;
};

/* As in shaders/settings.glsl. */
struct push_constants {
    float texture_size[2], scale;
    int32_t is_window;
    int32_t first, stride, x_at, y_at, size_at;
};

#define BOTH_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

bool pipeline_create(const ph_interop *interop, struct pipeline *pipeline);
void pipeline_destroy(const ph_interop *interop, struct pipeline *pipeline);

#endif

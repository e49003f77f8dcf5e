/* An application that owns its Vulkan device. With its own commands it draws Pinhole's texture,
 * mirrored, into a canvas of its own, and then checks the canvas. */
#include <pinhole/interop.h>
#include <pinhole/pinhole.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 321, HEIGHT = 181, FRAMES = 10 };

static ph_vulkan vk;
static const char *extensions[PH_INTEROP_MAX_EXTENSIONS];
static uint32_t extension_count;
static VkImage canvas;
static VkDeviceMemory canvas_memory;
static VkCommandPool pool;

/* Vulkan's errors are negative, as Pinhole's are. */
static void check(int32_t status)
{
    if (status < 0) {
        fprintf(stderr, "error %d: %s%s\n", status, ph_error(), ph_interop_error());
        exit(1);
    }
}

static uint32_t drawing_family(void)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    uint32_t family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(vk.physical_device, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        family++;
    return family;
}

/* Pinhole only says which device goes with its queue, and which extensions sharing needs. */
static void open_vulkan(cl_command_queue cl_queue)
{
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    check(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                   .pApplicationInfo = &application},
                           NULL, &vk.instance));
    check(ph_interop_suggest(vk.instance, cl_queue, &vk.physical_device, extensions,
                             &extension_count));
    vk.queue_family = drawing_family();
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = vk.queue_family, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                                       .enabledExtensionCount = extension_count,
                                       .ppEnabledExtensionNames = extensions};
    check(vkCreateDevice(vk.physical_device, &device, NULL, &vk.device));
    vkGetDeviceQueue(vk.device, vk.queue_family, 0, &vk.queue);
    check(vkCreateCommandPool(vk.device,
                              &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                         .queueFamilyIndex = vk.queue_family},
                              NULL, &pool));
}

/* Linear and in host memory, so that it can be looked at. */
static void create_canvas(void)
{
    const VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = VK_FORMAT_R8G8B8A8_UNORM,
                                     .extent = {WIDTH, HEIGHT, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .tiling = VK_IMAGE_TILING_LINEAR,
                                     .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    uint32_t kind = 0;
    check(vkCreateImage(vk.device, &image, NULL, &canvas));
    vkGetImageMemoryRequirements(vk.device, canvas, &needs);
    vkGetPhysicalDeviceMemoryProperties(vk.physical_device, &kinds);
    while (kind + 1 < kinds.memoryTypeCount &&
           !(needs.memoryTypeBits >> kind & 1 &&
             kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        kind++;
    check(vkAllocateMemory(
        vk.device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, kind},
        NULL, &canvas_memory));
    check(vkBindImageMemory(vk.device, canvas, canvas_memory, 0));
}

/* The texture needs no barrier and no semaphore: it is ready for all that this queue gets next. */
static void draw(const ph_texture *texture)
{
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit mirrored = {
        layer, {{WIDTH, 0, 0}, {0, HEIGHT, 1}}, layer, {{0}, {WIDTH, HEIGHT, 1}}};
    const VkImageMemoryBarrier to_canvas = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = canvas,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    const VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(
        vk.device,
        &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool, .commandBufferCount = 1},
        &commands));
    check(vkBeginCommandBuffer(
        commands,
        &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    vkCmdPipelineBarrier(commands, transfer, transfer, 0, 0, NULL, 0, NULL, 1, &to_canvas);
    vkCmdBlitImage(commands, texture->image, texture->layout, canvas, VK_IMAGE_LAYOUT_GENERAL, 1,
                   &mirrored, VK_FILTER_NEAREST);
    vkCmdPipelineBarrier(commands, transfer, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0,
                         NULL);
    check(vkEndCommandBuffer(commands));
    check(vkQueueSubmit(vk.queue, 1,
                        &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                        .pCommandBuffers = &commands},
                        VK_NULL_HANDLE));
}

static int count_wrong_pixels(ph_graph *graph)
{
    ph_result expected;
    VkSubresourceLayout layout;
    void *mapped = NULL;
    int wrong = 0;
    check(ph_graph_read(graph, "output", 1, &expected));
    check(vkQueueWaitIdle(vk.queue));
    check(vkMapMemory(vk.device, canvas_memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    vkGetImageSubresourceLayout(vk.device, canvas,
                                &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0}, &layout);
    for (int y = 0; y < HEIGHT; y++) {
        const uint32_t *drawn =
            (const uint32_t *)((const char *)mapped + layout.offset + y * layout.rowPitch);
        const uint32_t *row = (const uint32_t *)((const char *)expected.data + y * expected.stride);
        for (int x = 0; x < WIDTH; x++)
            wrong += drawn[x] != row[WIDTH - 1 - x];
    }
    return wrong;
}

int main(void)
{
    ph_context *context = NULL;
    ph_graph *graph = NULL;
    ph_interop *interop = NULL;
    ph_share *share = NULL;
    ph_device_info device;
    check(ph_context_create(NULL, &context));
    check(ph_context_device(context, &device));
    check(ph_graph_create(context, &(ph_graph_desc){.path = "TestScene"}, &graph));
    check(ph_graph_set(graph, "size", (double[]){WIDTH, HEIGHT}, 2));
    check(ph_graph_watch(graph, "output", 1)); /* only for the check at the end */

    open_vulkan(device.cl_queue);
    create_canvas();
    check(ph_interop_create(&(ph_interop_desc){device.cl_queue, .vulkan = vk,
                                               .extensions = extensions,
                                               .extension_count = extension_count},
                            &interop));
    check(ph_share_create(interop, VK_FORMAT_R8G8B8A8_UNORM, WIDTH, HEIGHT, &share));

    for (int frame = 0; frame < FRAMES; frame++) {
        ph_share_target target;
        ph_texture texture;
        check(ph_graph_wait(graph, PH_FRAMES_IN_FLIGHT - 1));
        check(ph_share_begin(share, &target));
        check(ph_graph_bind(graph, "output",
                            &(ph_device_image){target.memory, PH_FORMAT_RGBA8, .width = WIDTH,
                                               .height = HEIGHT, .stride = target.stride}));
        check(ph_graph_submit(graph, NULL));
        check(ph_share_end(share, &texture));
        draw(&texture);
    }
    const int wrong = count_wrong_pixels(graph);
    printf("%s by %s: %d wrong pixels\n", device.name,
           ph_route_name(ph_interop_describe(interop)->route), wrong);

    ph_graph_destroy(graph);
    ph_share_destroy(share);
    ph_interop_destroy(interop);
    ph_context_destroy(context);
    vkDestroyCommandPool(vk.device, pool, NULL);
    vkDestroyImage(vk.device, canvas, NULL);
    vkFreeMemory(vk.device, canvas_memory, NULL);
    vkDestroyDevice(vk.device, NULL);
    vkDestroyInstance(vk.instance, NULL);
    return wrong != 0;
}

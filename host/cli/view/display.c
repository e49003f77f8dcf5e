#include "cli/view/display.h"

#include "base/text.h"
#include "cli/status.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>

enum { WINDOW_WIDTH = 1280, WINDOW_HEIGHT = 720 };

static void close_display(void *argument)
{
    struct display *display = argument;
    ph_renderer_destroy(display->renderer);
    ph_share_destroy(display->list_share);
    ph_share_destroy(display->share);
    if (display->surface)
        vkDestroySurfaceKHR(ph_interop_describe(display->interop)->vulkan.instance,
                            display->surface, NULL);
    ph_interop_destroy(display->interop);
    glfwTerminate();
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    struct gestures *gestures = &((struct display *)glfwGetWindowUserPointer(window))->gestures;
    (void)scancode;
    (void)modifiers;
    if (action != GLFW_RELEASE)
        gestures->steps += (key == GLFW_KEY_RIGHT) - (key == GLFW_KEY_LEFT);
    if (action != GLFW_PRESS)
        return;
    gestures->quits |= key == GLFW_KEY_ESCAPE || key == GLFW_KEY_Q;
    gestures->toggles_pause ^= key == GLFW_KEY_SPACE;
    gestures->toggles_bypass ^= key == GLFW_KEY_B;
    gestures->toggles_probe ^= key == GLFW_KEY_P;
}

static ph_status window_error(void)
{
    const char *reason = NULL;
    glfwGetError(&reason);
    return error_add(PH_ERROR_DEVICE,
                     "no window can be opened (%s); without a display, use --offscreen",
                     reason ? reason : "Vulkan cannot draw on this display");
}

static ph_status open_window(struct display *display, ph_interop_desc *desc)
{
    if (!glfwInit())
        return window_error();
    if (!(desc->extensions = glfwGetRequiredInstanceExtensions(&desc->extension_count))) {
        /* The usual cause is that there is no driver, and then the interop says what to install. */
        TRY(from_interop(ph_interop_create(desc, &display->interop)));
        return window_error();
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    display->window = glfwCreateWindow(WINDOW_WIDTH, WINDOW_HEIGHT, "Pinhole", NULL, NULL);
    if (!display->window)
        return window_error();
    glfwSetWindowUserPointer(display->window, display);
    glfwSetKeyCallback(display->window, on_key);
    return PH_OK;
}

static ph_status parse_route(const char *name, ph_route *route)
{
    struct guess guess = {.wanted = name};
    for (*route = PH_ROUTE_BEST; ph_route_name(*route); ++*route) {
        if (!name || same(name, ph_route_name(*route)))
            return PH_OK;
        guess_consider(&guess, ph_route_name(*route));
    }
    return INVALID("--interop has no route \"%s\"%s", name, guess_hint(&guess));
}

ph_status display_open(const struct options *options, ph_cl_queue queue, struct display **result)
{
    struct display *display = *result =
        arena_own(options->arena, NEW_ARRAY(options->arena, struct display, 1), close_display);
    ph_interop_desc desc = {.cl_queue = queue, .require_zero_copy = options->require_zero_copy};
    TRY(parse_route(options->interop, &desc.route));
    if (!options->offscreen)
        TRY(open_window(display, &desc));
    TRY(from_interop(ph_interop_create(&desc, &display->interop)));
    if (display->window &&
        glfwCreateWindowSurface(ph_interop_describe(display->interop)->vulkan.instance,
                                display->window, NULL, &display->surface) != VK_SUCCESS)
        return window_error();
    return from_interop(ph_renderer_create(display->interop, display->surface, &display->renderer));
}

static ph_status fit_texture(struct display *display, int32_t width, int32_t height)
{
    if (width == display->texture.width && height == display->texture.height)
        return PH_OK;
    ph_share *share = NULL;
    TRY(from_interop(
        ph_share_create(display->interop, VK_FORMAT_R8G8B8A8_UNORM, width, height, &share)));
    ph_share_destroy(display->share);
    display->share = share;
    display->texture = (ph_texture){.width = width, .height = height};
    return PH_OK;
}

static ph_status fit_list(struct display *display, int64_t bytes)
{
    if (bytes == display->list_bytes)
        return PH_OK;
    ph_share *share = NULL;
    TRY(from_interop(ph_share_create_buffer(display->interop, bytes, &share)));
    ph_share_destroy(display->list_share);
    display->list_share = share;
    display->list_bytes = bytes;
    display->points = (ph_points){0};
    return PH_OK;
}

ph_status display_fit(struct display *display, const ph_shape *picture, const ph_shape *list)
{
    TRY(fit_texture(display, picture->width, picture->height));
    return list ? fit_list(display, PH_LIST_RECORDS + (int64_t)list->width * list->height) : PH_OK;
}

ph_status display_begin(struct display *display, ph_device_image *target)
{
    ph_share_target shared;
    TRY(from_interop(ph_share_begin(display->share, &shared)));
    *target = (ph_device_image){shared.memory, PH_FORMAT_RGBA8, .width = display->texture.width,
                                .height = display->texture.height, .stride = shared.stride};
    return PH_OK;
}

ph_status display_begin_list(struct display *display, ph_cl_mem *buffer)
{
    ph_share_target shared;
    TRY(from_interop(ph_share_begin(display->list_share, &shared)));
    *buffer = shared.memory;
    return PH_OK;
}

ph_status display_end(struct display *display, const ph_points *fields)
{
    display->points = fields ? *fields : (ph_points){0};
    if (fields)
        TRY(from_interop(ph_share_end_buffer(display->list_share, &display->points.buffer)));
    return from_interop(ph_share_end(display->share, &display->texture));
}

ph_status display_draw(struct display *display)
{
    int width = display->texture.width;
    int height = display->texture.height;
    if (display->window) {
        glfwGetFramebufferSize(display->window, &width, &height);
        display->texture.pixel_aspect = display->pixel_aspect;
    }
    if (!display->texture.view || width < 1 || height < 1)
        return PH_OK;
    display->width = width;
    display->height = height;
    return from_interop(
        ph_renderer_draw(display->renderer, &display->texture, &display->points, width, height));
}

ph_status display_save(struct display *display, struct sink *sink)
{
    const ph_shape shape = {PH_TYPE_IMAGE, PH_FORMAT_RGBA8, display->width, display->height, NULL};
    const int64_t stride = ph_format_bytes(shape.format, shape.width, 1);
    void *pixels = malloc(stride * shape.height + 1);
    ph_status status = pixels ? from_interop(ph_renderer_download(display->renderer, pixels))
                              : error_out_of_memory();
    if (status == PH_OK)
        status = sink_write(sink, &(ph_result){.shape = shape, .data = pixels, .stride = stride},
                            (struct media_span){0});
    free(pixels);
    return status == PH_OK ? sink_finish(sink) : status;
}

struct gestures display_poll(struct display *display, double seconds)
{
    if (!display->window) {
        os_sleep(seconds);
        return display->gestures;
    }
    if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    struct gestures gestures = display->gestures;
    gestures.quits |= glfwWindowShouldClose(display->window);
    display->gestures = (struct gestures){0};
    return gestures;
}

void display_set_title(struct display *display, const char *title)
{
    if (display->window)
        glfwSetWindowTitle(display->window, title);
}

bool display_pointer(const struct display *display, int *x, int *y)
{
    const ph_texture *texture = &display->texture;
    int width = 0;
    int height = 0;
    double at[2] = {0};
    if (!display->window || !texture->view)
        return false;
    glfwGetWindowSize(display->window, &width, &height);
    glfwGetCursorPos(display->window, &at[0], &at[1]);
    const double aspect = display->pixel_aspect ? display->pixel_aspect : 1;
    const double scale =
        fmax(fmin(width / (texture->width * aspect), (double)height / texture->height), 1e-6);
    *x = (int)floor((at[0] + 0.5 - width / 2.0) / (scale * aspect) + texture->width / 2.0);
    *y = (int)floor((at[1] + 0.5 - height / 2.0) / scale + texture->height / 2.0);
    return *x >= 0 && *y >= 0 && *x < texture->width && *y < texture->height;
}

/* Finding what an OpenGL context can do, and choosing the route between it and OpenCL. */
#include "opengl_internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ERROR_FLAGS = 8 };

GLenum opengl_take_error(const ph_opengl *opengl)
{
    const GLenum first = opengl->gl.GetError();
    for (int i = 0; i < MAX_ERROR_FLAGS && opengl->gl.GetError(); i++)
        continue;
    return first;
}

bool opengl_ok(const ph_opengl *opengl, const char *action)
{
    const GLenum error = opengl_take_error(opengl);
    return error == GL_NO_ERROR || fail("%s failed with OpenGL error 0x%04x", action, error);
}

static bool has_extension(const struct opengl_functions *gl, const char *name)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
    return false;
}

#define LOAD(name)                                                                                 \
    gl->name = (__typeof__(gl->name))opengl->load("gl" #name);                                     \
    is_whole &= gl->name != NULL;

static bool load_core(ph_opengl *opengl)
{
    struct opengl_functions *gl = &opengl->gl;
    bool is_whole = true;
    CORE_FUNCTIONS(LOAD)
    const char *version = gl->GetString ? (const char *)gl->GetString(GL_VERSION) : NULL;
    if (!version)
        return fail("no OpenGL context is current");
    const bool is_embedded = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0;
    if (!is_whole || is_embedded || strcmp(version, "4.5") < 0)
        return fail("OpenGL 4.5 is needed, and this context has %s", version);
    return true;
}

static void load_extensions(ph_opengl *opengl)
{
    struct opengl_functions *gl = &opengl->gl;
    bool is_whole = has_extension(gl, opaque.opengl_memory_extension);
    MEMORY_FUNCTIONS(LOAD)
    opengl->imports_memory = is_whole;
    SEMAPHORE_FUNCTIONS(LOAD)
    opengl->imports_semaphores = is_whole && has_extension(gl, opaque.opengl_semaphore_extension);
}

static bool open_vulkan(ph_opengl *opengl)
{
    uint8_t uuid[VK_UUID_SIZE] = {0};
    if (!opengl->imports_memory)
        return fail("OpenGL lacks %s", opaque.opengl_memory_extension);
    /* NVIDIA's driver 580 takes the current EGL context along with its last Vulkan instance. */
    REQUIRE(keep_vulkan_loaded());
    REQUIRE(opengl->vulkan ||
            interop_open(&(ph_interop_desc){.cl_queue = opengl->queue}, &opengl->vulkan));
    opengl->gl.GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
    return has_uuid(opengl->vulkan->vk.physical_device, uuid) ||
           fail("OpenGL is not on %s, the Vulkan device that goes with OpenCL's",
                opengl->vulkan->info.device_name);
}

static bool create_semaphore(ph_opengl *opengl, struct opengl_semaphore *semaphore)
{
    union handle handle;
    REQUIRE(semaphore_create(opengl->vulkan, &semaphore->shared));
    REQUIRE(export_semaphore(opengl->vulkan, semaphore->shared.vulkan, &handle));
    opengl->gl.GenSemaphoresEXT(1, &semaphore->name);
    opengl_import_semaphore(opengl->load, semaphore->name, handle);
    const bool succeeded = opengl_ok(opengl, "importing a semaphore");
    finish_import(handle, succeeded);
    return succeeded;
}

static void close_vulkan(ph_opengl *opengl)
{
    struct opengl_semaphore *both[] = {&opengl->to_opencl, &opengl->from_opencl};
    for (uint32_t i = 0; opengl->vulkan && i < COUNT_OF(both); i++) {
        if (both[i]->name && ph_opengl_is_current(opengl))
            opengl->gl.DeleteSemaphoresEXT(1, &both[i]->name);
        semaphore_destroy(opengl->vulkan, &both[i]->shared);
        *both[i] = (struct opengl_semaphore){0};
    }
    ph_interop_destroy(opengl->vulkan);
    opengl->vulkan = NULL;
}

static bool open_route(ph_opengl *opengl, ph_route route)
{
    opengl->info.route = route;
    opengl->info.has_semaphores = false;
    if (route == PH_ROUTE_SHARED_BUFFER)
        return fail("it is only for Vulkan");
    if (route == PH_ROUTE_COPY) {
        close_vulkan(opengl);
        return true;
    }
    REQUIRE(open_vulkan(opengl));
    const char *obstacle = route_obstacle(opengl->vulkan, route);
    if (obstacle)
        return fail("%s", obstacle);
    if (route == PH_ROUTE_HOST_MEMORY || !opengl->imports_semaphores ||
        !opengl->vulkan->has_semaphores)
        return true;
    opengl->info.has_semaphores = true;
    return create_semaphore(opengl, &opengl->to_opencl) &&
           create_semaphore(opengl, &opengl->from_opencl);
}

/* One pattern goes to OpenCL, and another comes back. */
static bool exchange_patterns(ph_opengl *opengl, ph_opengl_texture *texture)
{
    const ph_share_target target = {texture->info.memory, .stride = texture->info.stride};
    struct pattern there = pattern_make(1);
    struct pattern back = pattern_make(2);
    struct pattern in_opencl;
    struct pattern in_opengl;
    texture_upload(texture, &there, sizeof(there.rows[0]));
    REQUIRE(!ph_opengl_begin(opengl, &texture, 1));
    const bool exchanged = pattern_read(opengl->queue, &target, &in_opencl) &&
                           pattern_write(opengl->queue, &target, &back);
    REQUIRE(!ph_opengl_end(opengl) && exchanged);
    texture_download(texture, &in_opengl, sizeof(there.rows[0]));
    return opengl_ok(opengl, "passing a test pattern") &&
           pattern_arrived(&there, &in_opencl, "OpenCL") &&
           pattern_arrived(&back, &in_opengl, "OpenGL");
}

static bool try_route(void *user, ph_route route)
{
    ph_opengl *opengl = user;
    ph_opengl_texture *texture = NULL;
    const bool works =
        open_route(opengl, route) &&
        !ph_opengl_texture_create(opengl, GL_RGBA8, PATTERN_WIDTH, PATTERN_HEIGHT,
                                  PH_OPENGL_TO_OPENCL | PH_OPENGL_FROM_OPENCL, &texture) &&
        exchange_patterns(opengl, texture);
    ph_opengl_texture_destroy(texture);
    return works;
}

static bool open_opengl(ph_opengl *opengl, const ph_opengl_desc *desc)
{
    const struct opengl_functions *gl = &opengl->gl;
    opengl->load = desc->get_proc_address;
    REQUIRE(load_core(opengl));
    load_extensions(opengl);
    opengl_take_error(opengl);
    TRY_CL(clRetainCommandQueue(desc->cl_queue));
    opengl->queue = desc->cl_queue;

    snprintf(opengl->label, sizeof(opengl->label), "Pinhole %p", (void *)opengl);
    gl->CreateTextures(GL_TEXTURE_2D, 1, &opengl->marker);
    gl->ObjectLabel(GL_TEXTURE, opengl->marker, -1, opengl->label);
    snprintf(opengl->device_name, sizeof(opengl->device_name), "%s", gl->GetString(GL_RENDERER));
    opengl->info = (ph_opengl_info){opengl->device_name, .passed = opengl->passed};
    return choose_route(&(struct route_choice){desc->route, desc->require_zero_copy, try_route,
                                               opengl, opengl->device_name, opengl->passed});
}

int32_t ph_opengl_create(const ph_opengl_desc *desc, ph_opengl **result)
{
    if (!desc || !desc->cl_queue || !desc->get_proc_address || !result)
        return status_of(fail("%s() needs an OpenCL queue, a get_proc_address, and somewhere to "
                              "return its result",
                              __func__));
    ph_opengl *opengl = calloc(1, sizeof(*opengl));
    const bool is_open = opengl ? open_opengl(opengl, desc) : fail("out of memory");
    if (!is_open)
        ph_opengl_destroy(opengl);
    *result = is_open ? opengl : NULL;
    return status_of(is_open);
}

void ph_opengl_destroy(ph_opengl *opengl)
{
    if (!opengl)
        return;
    close_vulkan(opengl);
    if (ph_opengl_is_current(opengl))
        opengl->gl.DeleteTextures(1, &opengl->marker);
    if (opengl->queue)
        clReleaseCommandQueue(opengl->queue);
    free(opengl);
}

const ph_opengl_info *ph_opengl_describe(const ph_opengl *opengl)
{
    return opengl ? &opengl->info : NULL;
}

/* A new context can have an old one's address, and other textures under the same names. */
int32_t ph_opengl_is_current(const ph_opengl *opengl)
{
    char label[sizeof(opengl->label)] = "";
    if (!opengl || !opengl->marker || !opengl->gl.IsTexture(opengl->marker))
        return false;
    opengl->gl.GetObjectLabel(GL_TEXTURE, opengl->marker, sizeof(label), NULL, label);
    return strcmp(label, opengl->label) == 0;
}

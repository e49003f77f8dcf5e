#include "opengl_frame.h"

#include "error.h"
#include "leak.h"
#include "opengl_transfer.h"

/* The lent textures, as OpenGL takes them. */
struct lists {
    GLuint names[PH_OPENGL_MAX_TEXTURES];
    GLenum layouts[PH_OPENGL_MAX_TEXTURES];
};

static struct lists list_lent(const ph_opengl *opengl)
{
    struct lists lists = {0};
    for (int32_t i = 0; i < opengl->lent_count; i++) {
        lists.names[i] = opengl->lent[i]->info.name;
        lists.layouts[i] = GL_LAYOUT_GENERAL_EXT;
    }
    return lists;
}

bool is_lent(const ph_opengl_texture *texture)
{
    for (int32_t i = 0; i < texture->owner->lent_count; i++)
        if (texture->owner->lent[i] == texture)
            return true;
    return false;
}

/* A texture whose release has failed is still acquired in the next frame. */
static bool set_acquired(const ph_opengl *opengl, bool is_acquired)
{
    cl_mem memories[PH_OPENGL_MAX_TEXTURES];
    cl_uint count = 0;
    for (int32_t i = 0; i < opengl->lent_count; i++)
        if (opengl->lent[i]->is_acquired != is_acquired)
            memories[count++] = opengl->lent[i]->info.memory;
    if (count && is_acquired)
        TRY_CL(opengl->vulkan->acquire(opengl->queue, count, memories, 0, NULL, NULL));
    else if (count)
        TRY_CL(opengl->vulkan->release(opengl->queue, count, memories, 0, NULL, NULL));
    for (int32_t i = 0; i < opengl->lent_count; i++)
        opengl->lent[i]->is_acquired = is_acquired;
    return true;
}

static bool signal_to_opencl(const ph_opengl *opengl)
{
    const struct lists lists = list_lent(opengl);
    const struct opengl_semaphore *semaphore = &opengl->to_opencl;
    opengl->gl.SignalSemaphoreEXT(semaphore->name, 0, NULL, opengl->lent_count, lists.names,
                                  lists.layouts);
    opengl->gl.Flush();
    TRY_CL(opengl->vulkan->wait_semaphores(opengl->queue, 1, &semaphore->shared.opencl, NULL, 0,
                                           NULL, NULL));
    return true;
}

static bool signal_to_opengl(const ph_opengl *opengl)
{
    const struct lists lists = list_lent(opengl);
    const struct opengl_semaphore *semaphore = &opengl->from_opencl;
    TRY_CL(opengl->vulkan->signal_semaphores(opengl->queue, 1, &semaphore->shared.opencl, NULL, 0,
                                             NULL, NULL));
    TRY_CL(clFlush(opengl->queue));
    opengl->gl.WaitSemaphoreEXT(semaphore->name, 0, NULL, opengl->lent_count, lists.names,
                                lists.layouts);
    return true;
}

/* A signal that nothing waited for would let a later frame start early, so after a failure the
 * semaphores are not used again. */
static bool give_images(ph_opengl *opengl)
{
    const bool is_fast = count_hand_over(&opengl->vulkan->cl, opengl->vulkan->fast_hand_overs);
    opengl->info.has_semaphores &= is_fast;
    if (opengl->info.has_semaphores) {
        opengl->info.has_semaphores = signal_to_opencl(opengl);
        REQUIRE(opengl->info.has_semaphores);
    } else {
        opengl->gl.Finish();
    }
    return !is_fast || set_acquired(opengl, true);
}

static bool take_images(ph_opengl *opengl)
{
    REQUIRE(set_acquired(opengl, false));
    if (!opengl->info.has_semaphores)
        return opencl_ok(clFinish(opengl->queue), "clFinish");
    opengl->info.has_semaphores = signal_to_opengl(opengl);
    return opengl->info.has_semaphores;
}

/* On the host-memory route the map is all that it takes, and is free. */
static bool pass_buffers(const ph_opengl *opengl, int32_t direction)
{
    const bool is_for_opencl = direction == PH_OPENGL_TO_OPENCL;
    const cl_map_flags access = is_for_opencl ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    for (int32_t i = 0; i < opengl->lent_count; i++) {
        const ph_opengl_texture *texture = opengl->lent[i];
        const struct slot *slot = &texture->slot;
        if (!(texture->direction & direction))
            continue;
        cl_int result = CL_SUCCESS;
        void *pixels = clEnqueueMapBuffer(opengl->queue, slot->memory, CL_TRUE, access, 0,
                                          slot->bytes, 0, NULL, NULL, &result);
        REQUIRE(opencl_ok(result, "clEnqueueMapBuffer"));
        if (opengl->info.route == PH_ROUTE_COPY && is_for_opencl)
            texture_download(texture, pixels, slot->stride);
        else if (opengl->info.route == PH_ROUTE_COPY)
            texture_upload(texture, pixels, slot->stride);
        TRY_CL(clEnqueueUnmapMemObject(opengl->queue, slot->memory, pixels, 0, NULL, NULL));
    }
    return true;
}

static bool give(ph_opengl *opengl)
{
    if (opengl->info.route == PH_ROUTE_SHARED_IMAGE)
        return give_images(opengl);
    if (opengl->info.route == PH_ROUTE_HOST_MEMORY)
        opengl->gl.Finish();
    return pass_buffers(opengl, PH_OPENGL_TO_OPENCL);
}

static bool take(ph_opengl *opengl)
{
    if (opengl->info.route == PH_ROUTE_SHARED_IMAGE)
        return take_images(opengl);
    REQUIRE(pass_buffers(opengl, PH_OPENGL_FROM_OPENCL));
    /* OpenGL may draw into the very pages that a kernel is still reading. */
    if (opengl->info.route == PH_ROUTE_HOST_MEMORY)
        TRY_CL(clFinish(opengl->queue));
    return true;
}

static bool lend(ph_opengl *opengl, ph_opengl_texture *const *textures, int32_t count)
{
    if (count < 0 || count > PH_OPENGL_MAX_TEXTURES || (count && !textures))
        return fail("a frame has from 0 to %d textures", PH_OPENGL_MAX_TEXTURES);
    for (int32_t i = 0; i < count; i++) {
        if (!textures[i] || textures[i]->owner != opengl || is_lent(textures[i]))
            return fail("texture %d of the frame is NULL, another ph_opengl's, or there twice", i);
        opengl->lent[opengl->lent_count++] = textures[i];
    }
    return !count || give(opengl);
}

int32_t ph_opengl_begin(ph_opengl *opengl, ph_opengl_texture *const *textures, int32_t count)
{
    if (!ph_opengl_is_current(opengl))
        return status_of(fail("%s() needs a ph_opengl whose context is current", __func__));
    if (opengl->has_begun)
        return status_of(fail("%s() needs a ph_opengl_end() of the frame before", __func__));
    opengl->has_begun = lend(opengl, textures, count);
    if (!opengl->has_begun)
        opengl->lent_count = 0;
    return status_of(opengl->has_begun);
}

int32_t ph_opengl_end(ph_opengl *opengl)
{
    if (!opengl || !opengl->has_begun)
        return status_of(fail("%s() needs a ph_opengl_begin() before it", __func__));
    const bool succeeded = !opengl->lent_count || take(opengl);
    opengl->has_begun = false;
    opengl->lent_count = 0;
    return status_of(succeeded);
}

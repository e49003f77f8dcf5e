/* An application's use of OpenGL: a picture goes to OpenCL, and another comes back. */
#include "opengl.h"

#include <string.h>

enum { WIDTH = 8, HEIGHT = 4, BYTES = WIDTH * HEIGHT * TEXEL_BYTES };
enum { INPUT, OUTPUT, SOURCE, TEXTURES };

#define GL(name) ((__typeof__(gl##name) *)bridge.load("gl" #name))

static struct bridge {
    ph_opengl_loader load;
    ph_opengl *opengl;
    ph_opengl_texture *textures[TEXTURES];
    uint8_t level;
} bridge;

bool bridge_open(const ph_opengl_desc *desc)
{
    bridge.load = desc->get_proc_address;
    if (!bridge.opengl)
        SHARED(ph_opengl_create(desc, &bridge.opengl));
    for (int i = 0; i < TEXTURES; i++)
        if (!bridge.textures[i])
            SHARED(ph_opengl_texture_create(
                bridge.opengl, GL_RGBA8, WIDTH, HEIGHT,
                i == OUTPUT ? PH_OPENGL_FROM_OPENCL : PH_OPENGL_TO_OPENCL, &bridge.textures[i]));
    return true;
}

static GLuint name_of(int texture)
{
    return ph_opengl_texture_describe(bridge.textures[texture])->name;
}

static struct object *lent_memory(int texture)
{
    struct object *memory = object_of(ph_opengl_texture_describe(bridge.textures[texture])->memory);
    EXPECT(opencl_may_use(memory));
    return memory;
}

/* No kernel runs, so the input is copied to the output here. */
bool bridge_frame(void)
{
    uint8_t sent[BYTES];
    uint8_t received[BYTES];
    bridge.level++;
    for (int i = 0; i < BYTES; i++)
        sent[i] = (uint8_t)(bridge.level + i);
    GL(TextureSubImage2D)(name_of(SOURCE), 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, sent);
    SHARED(ph_opengl_texture_fill(bridge.textures[INPUT], name_of(SOURCE), false));
    SHARED(ph_opengl_begin(bridge.opengl, bridge.textures, 2));
    memcpy(lent_memory(OUTPUT)->data, lent_memory(INPUT)->data, lent_memory(INPUT)->bytes);
    SHARED(ph_opengl_end(bridge.opengl));
    EXPECT(!object_of(ph_opengl_texture_describe(bridge.textures[OUTPUT])->memory)->is_acquired);
    GL(GetTextureImage)(name_of(OUTPUT), 0, GL_RGBA, GL_UNSIGNED_BYTE, BYTES, received);
    EXPECT(GL(GetError)() == GL_NO_ERROR && memcmp(sent, received, BYTES) == 0);
    return true;
}

void bridge_close(void)
{
    for (int i = 0; i < TEXTURES; i++)
        ph_opengl_texture_destroy(bridge.textures[i]);
    ph_opengl_destroy(bridge.opengl);
    bridge = (struct bridge){0};
}

/* That is one Vulkan instance, which takes two calls. If either fails it must be made later. */
void bridge_warm_up(const ph_opengl_desc *desc)
{
    const long objects = live_objects;
    for (long number = 1; number <= 2; number++) {
        fault_arm((struct fault){VULKAN, .number = number, .lasts = true});
        bridge_open(desc);
        bridge_close();
    }
    fault_arm((struct fault){0});
    EXPECT(bridge_open(desc));
    bridge_close();
    EXPECT(live_objects == objects + (desc->route != PH_ROUTE_COPY));
    live_objects = objects;
}

#include "opengl_transfer.h"

#include "error.h"

/* All that bears on a transfer in one direction. */
struct packing {
    GLenum target, binding, settings[5];
};

struct packing_values {
    GLint buffer, settings[5];
};

static const struct packing packing = {GL_PIXEL_PACK_BUFFER,
                                       GL_PIXEL_PACK_BUFFER_BINDING,
                                       {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS,
                                        GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES}};
static const struct packing unpacking = {GL_PIXEL_UNPACK_BUFFER,
                                         GL_PIXEL_UNPACK_BUFFER_BINDING,
                                         {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
                                          GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                          GL_UNPACK_SWAP_BYTES}};

/* Returns the values that were replaced. */
static struct packing_values swap_packing(const struct opengl_functions *gl,
                                          const struct packing *names, struct packing_values values)
{
    struct packing_values old;
    gl->GetIntegerv(names->binding, &old.buffer);
    gl->BindBuffer(names->target, values.buffer);
    for (uint32_t i = 0; i < COUNT_OF(names->settings); i++) {
        gl->GetIntegerv(names->settings[i], &old.settings[i]);
        gl->PixelStorei(names->settings[i], values.settings[i]);
    }
    return old;
}

static struct packing_values plain_rows(const ph_opengl_texture *texture, size_t stride)
{
    return (struct packing_values){
        .settings = {1, (GLint)(stride / find_format(texture->format->vulkan)->bytes)}};
}

void texture_download(const ph_opengl_texture *texture, void *pixels, size_t stride)
{
    const struct opengl_functions *gl = &texture->owner->gl;
    const struct packing_values old = swap_packing(gl, &packing, plain_rows(texture, stride));
    gl->GetTextureImage(texture->info.name, 0, texture->format->channels, texture->format->type,
                        (GLsizei)(stride * texture->info.height), pixels);
    swap_packing(gl, &packing, old);
}

void texture_upload(const ph_opengl_texture *texture, const void *pixels, size_t stride)
{
    const struct opengl_functions *gl = &texture->owner->gl;
    const struct packing_values old = swap_packing(gl, &unpacking, plain_rows(texture, stride));
    gl->TextureSubImage2D(texture->info.name, 0, 0, 0, texture->info.width, texture->info.height,
                          texture->format->channels, texture->format->type, pixels);
    swap_packing(gl, &unpacking, old);
}

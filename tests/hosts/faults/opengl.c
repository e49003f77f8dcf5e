/* The OpenGL driver. A real one can import nothing from the other two, and so only copies. */
#include "opengl.h"

#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters) */
enum { MAX_NAMES = 32 };

/* As ever in OpenGL, the failure only sets a flag. */
#define MAY_FAIL()                                                                                 \
    if (must_fail(OPENGL, __func__)) {                                                             \
        error = GL_OUT_OF_MEMORY;                                                                  \
        return;                                                                                    \
    }

uint8_t opengl_card;

static const char *const extensions[] = {"GL_EXT_memory_object_fd", "GL_EXT_semaphore_fd"};
static struct object *names[MAX_NAMES]; /* of every kind of object */
static GLenum error;
static GLint row_length;
static char label[64];

static struct object *named(GLuint name)
{
    return object_of(names[name]);
}

static GLenum get_error(void)
{
    const GLenum flag = error;
    error = GL_NO_ERROR;
    return flag;
}

static const char *get_string(GLenum name)
{
    return name == GL_VERSION ? "4.5" : "Card";
}

static const char *get_extension(GLenum name, GLuint index)
{
    return extensions[index];
}

static void get_integer(GLenum name, GLint *value)
{
    *value = name == GL_NUM_EXTENSIONS ? 2 : name == GL_MAX_TEXTURE_SIZE ? 4096 : 0;
}

static void get_uuid(GLenum name, GLuint index, GLubyte *uuid)
{
    uuid[0] = opengl_card;
}

static void set_packing(GLenum name, GLint value)
{
    if (name == GL_PACK_ROW_LENGTH || name == GL_UNPACK_ROW_LENGTH)
        row_length = value;
}

static void set_label(GLenum kind, GLuint name, GLsizei length, const char *text)
{
    snprintf(label, sizeof(label), "%s", text);
}

static void get_label(GLenum kind, GLuint name, GLsizei room, GLsizei *length, char *text)
{
    snprintf(text, room, "%s", label);
}

static void create(GLsizei count, GLuint *created)
{
    for (GLuint name = 1; count > 0; name++) {
        EXPECT(name < MAX_NAMES);
        if (!names[name])
            names[created[--count] = name] = object_create(0);
    }
}

static void create_textures(GLenum target, GLsizei count, GLuint *created)
{
    create(count, created);
}

static void destroy(GLsizei count, const GLuint *doomed)
{
    for (GLsizei i = 0; i < count; i++) {
        object_release(named(doomed[i]));
        names[doomed[i]] = NULL;
    }
}

static GLboolean exists(GLuint name)
{
    return names[name] != NULL;
}

/* Takes over a reference to the memory. */
static void give_storage(struct object *texture, struct object *memory, size_t width, size_t height)
{
    texture->held = memory;
    texture->data = memory->data;
    texture->pitch = width * TEXEL_BYTES;
    texture->rows = height;
}

static void store(GLuint name, GLsizei levels, GLenum format, GLsizei width, GLsizei height)
{
    MAY_FAIL();
    give_storage(named(name), object_create((size_t)width * height * TEXEL_BYTES), width, height);
}

static void store_in_memory(GLuint name, GLsizei levels, GLenum format, GLsizei width,
                            GLsizei height, GLuint memory, GLuint64 offset)
{
    MAY_FAIL();
    give_storage(named(name), object_retain(named(memory)->held), width, height);
}

static void get_size(GLuint name, GLint level, GLenum side, GLint *value)
{
    *value =
        (GLint)(side == GL_TEXTURE_WIDTH ? named(name)->pitch / TEXEL_BYTES : named(name)->rows);
}

static void upload(GLuint name, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                   GLenum channels, GLenum type, const void *pixels)
{
    copy_rectangle(named(name)->data, 0, pixels, (size_t)row_length * TEXEL_BYTES,
                   named(name)->pitch, named(name)->rows);
}

static void download(GLuint name, GLint level, GLenum channels, GLenum type, GLsizei room,
                     void *pixels)
{
    copy_rectangle(pixels, (size_t)row_length * TEXEL_BYTES, named(name)->data, 0,
                   named(name)->pitch, named(name)->rows);
}

static void attach(GLuint framebuffer, GLenum attachment, GLuint texture, GLint level)
{
    named(framebuffer)->held = object_retain(named(texture));
}

static GLenum check_framebuffer(GLuint framebuffer, GLenum target)
{
    return GL_FRAMEBUFFER_COMPLETE;
}

static void blit(GLuint from, GLuint to)
{
    const struct object *texture = named(to)->held;
    memcpy(texture->data, named(from)->held->data, texture->pitch * texture->rows);
}

static void import_memory(GLuint name, GLuint64 bytes, GLenum type, GLint descriptor)
{
    MAY_FAIL();
    named(name)->held = object_import(descriptor);
}

static void import_semaphore(GLuint name, GLenum type, GLint descriptor)
{
    MAY_FAIL();
    named(name)->held = object_import(descriptor);
}

static void signal_semaphore(GLuint name)
{
    semaphore_signal(named(name)->held);
}

static void wait_semaphore(GLuint name)
{
    semaphore_wait(named(name)->held);
}

static GLboolean ignore(void)
{
    return GL_FALSE;
}
/* NOLINTEND(misc-unused-parameters) */

/* Some of these leave out the last parameters, for which they have no use. */
ph_opengl_function load_faulty_opengl(const char *name)
{
#define AS(name, function)                                                                         \
    {                                                                                              \
        "gl" #name, (ph_opengl_function)(function)                                                 \
    }
    static const struct {
        const char *name;
        ph_opengl_function function;
    } functions[] = {
        AS(GetError, get_error),
        AS(GetString, get_string),
        AS(GetStringi, get_extension),
        AS(GetIntegerv, get_integer),
        AS(GetUnsignedBytei_vEXT, get_uuid),
        AS(PixelStorei, set_packing),
        AS(ObjectLabel, set_label),
        AS(GetObjectLabel, get_label),
        AS(CreateTextures, create_textures),
        AS(DeleteTextures, destroy),
        AS(IsTexture, exists),
        AS(TextureStorage2D, store),
        AS(TextureStorageMem2DEXT, store_in_memory),
        AS(GetTextureLevelParameteriv, get_size),
        AS(TextureSubImage2D, upload),
        AS(GetTextureImage, download),
        AS(CreateFramebuffers, create),
        AS(DeleteFramebuffers, destroy),
        AS(NamedFramebufferTexture, attach),
        AS(CheckNamedFramebufferStatus, check_framebuffer),
        AS(BlitNamedFramebuffer, blit),
        AS(CreateMemoryObjectsEXT, create),
        AS(DeleteMemoryObjectsEXT, destroy),
        AS(ImportMemoryFdEXT, import_memory),
        AS(GenSemaphoresEXT, create),
        AS(DeleteSemaphoresEXT, destroy),
        AS(ImportSemaphoreFdEXT, import_semaphore),
        AS(SignalSemaphoreEXT, signal_semaphore),
        AS(WaitSemaphoreEXT, wait_semaphore),
    };
    for (size_t i = 0; i < sizeof(functions) / sizeof(*functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    return (ph_opengl_function)ignore;
}

/* A real OpenGL context with no window, on the first device. The program runs without EGL too. */
#include "opengl.h"

#define EGL_EGLEXT_PROTOTYPES /* only for their types */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>

#define EGL(name) ((__typeof__(egl##name) *)load("egl" #name))

static ph_opengl_loader load;

static bool make_current(void)
{
    void *library = dlopen("libEGL.so.1", RTLD_NOW);
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    load = library ? (ph_opengl_loader)dlsym(library, "eglGetProcAddress") : NULL;
    if (!load || !EGL(QueryDevicesEXT)(1, &device, &count) || !count)
        return false;
    EGLDisplay display = EGL(GetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!EGL(Initialize)(display, NULL, NULL) || !EGL(BindAPI)(EGL_OPENGL_API))
        return false;
    EGLContext context = EGL(CreateContext)(display, NULL, NULL, NULL);
    return context && EGL(MakeCurrent)(display, NULL, NULL, context);
}

ph_opengl_function load_real_opengl(const char *name)
{
    if (!load && !make_current())
        exit(NO_EGL);
    return load(name);
}

#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[1536];

const char *ph_interop_error(void)
{
    return message;
}

bool fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    return false;
}

static const char *meaning_of(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return ": out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return ": the device is out of memory";
    case VK_ERROR_DEVICE_LOST: return ": the device was lost";
    case VK_ERROR_SURFACE_LOST_KHR: return ": the window is gone";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return ": there is no Vulkan driver; install your GPU's, or mesa-vulkan-drivers";
    default: return "";
    }
}

bool vulkan_ok(VkResult result, const char *call)
{
    return result >= VK_SUCCESS || fail("%.*s failed with Vulkan error %d%s",
                                        (int)strcspn(call, "("), call, result, meaning_of(result));
}

bool opencl_ok(cl_int result, const char *call)
{
    return result == CL_SUCCESS ||
           fail("%.*s failed with OpenCL error %d", (int)strcspn(call, "("), call, result);
}

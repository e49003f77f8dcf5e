/* The thread's message. In this library, a function that returns false has left one. */
#ifndef INTEROP_ERROR_H
#define INTEROP_ERROR_H

#include <pinhole/interop.h>

#include <stdbool.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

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

static inline int32_t status_of(bool succeeded)
{
    return succeeded ? 0 : -1;
}

#endif

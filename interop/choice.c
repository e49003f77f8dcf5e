/* Choosing a route. An import can succeed and still give wrong pixels, so each has to prove itself
 * with a test pattern. */
#include "internal.h"

#include <stdio.h>
#include <string.h>

static const size_t corner[3] = {0};
static const size_t size_in_pixels[3] = {PATTERN_WIDTH, PATTERN_HEIGHT, 1};
static const size_t size_in_bytes[3] = {PATTERN_WIDTH * sizeof(uint32_t), PATTERN_HEIGHT, 1};

const char *ph_route_name(ph_route route)
{
    static const char *const names[] = {"best", "shared-image", "shared-buffer", "host-memory",
                                        "copy"};
    return route >= 0 && route < (ph_route)COUNT_OF(names) ? names[route] : NULL;
}

struct pattern pattern_make(uint32_t seed)
{
    struct pattern pattern;
    for (uint32_t i = 0; i < PATTERN_WIDTH * PATTERN_HEIGHT; i++)
        pattern.rows[i / PATTERN_WIDTH][i % PATTERN_WIDTH] = (i + seed) * 2654435761U;
    return pattern;
}

bool pattern_write(cl_command_queue queue, const ph_share_target *target,
                   const struct pattern *pattern)
{
    if (target->stride)
        TRY_CL(clEnqueueWriteBufferRect(queue, target->memory, CL_TRUE, corner, corner,
                                        size_in_bytes, target->stride, 0, 0, 0, pattern, 0, NULL,
                                        NULL));
    else
        TRY_CL(clEnqueueWriteImage(queue, target->memory, CL_TRUE, corner, size_in_pixels, 0, 0,
                                   pattern, 0, NULL, NULL));
    return true;
}

bool pattern_read(cl_command_queue queue, const ph_share_target *target, struct pattern *pattern)
{
    if (target->stride)
        TRY_CL(clEnqueueReadBufferRect(queue, target->memory, CL_TRUE, corner, corner,
                                       size_in_bytes, target->stride, 0, 0, 0, pattern, 0, NULL,
                                       NULL));
    else
        TRY_CL(clEnqueueReadImage(queue, target->memory, CL_TRUE, corner, size_in_pixels, 0, 0,
                                  pattern, 0, NULL, NULL));
    return true;
}

bool pattern_arrived(const struct pattern *sent, const struct pattern *received, const char *where)
{
    return memcmp(sent, received, sizeof(*sent)) == 0 ||
           fail("a test pattern arrived changed in %s", where);
}

bool choose_route(const struct route_choice *choice)
{
    const ph_route first = choice->route ? choice->route : PH_ROUTE_SHARED_IMAGE;
    const ph_route last = choice->route ? choice->route : PH_ROUTE_COPY;
    if (!ph_route_name(choice->route))
        return fail("there is no route number %d", choice->route);
    for (ph_route route = first; route <= last; route++) {
        if (route == PH_ROUTE_COPY && choice->require_zero_copy)
            fail("it reads back, and zero copy is required");
        else if (choice->try_route(choice->user, route))
            return true;
        const size_t used = strlen(choice->passed);
        snprintf(choice->passed + used, PASSED_BYTES - used, "%s%s: %s", used ? "\n" : "",
                 ph_route_name(route), ph_interop_error());
    }
    return fail("no route works from OpenCL to %s:\n%s", choice->device_name, choice->passed);
}

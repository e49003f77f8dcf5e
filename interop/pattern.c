#include "pattern.h"

#include "error.h"

#include <string.h>

static const size_t corner[3] = {0};
static const size_t size_in_pixels[3] = {PATTERN_WIDTH, PATTERN_HEIGHT, 1};
static const size_t size_in_bytes[3] = {PATTERN_WIDTH * sizeof(uint32_t), PATTERN_HEIGHT, 1};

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

/* Compiles a program here as a GPU would that has OpenCL 1.2 and no extension. */
#ifndef CLI_AUTHOR_PLAIN_GPU_H
#define CLI_AUTHOR_PLAIN_GPU_H

#include "base/arena.h"

#include <CL/cl.h>
#include <pinhole/pinhole.h>

/* The caller releases the program. If it does not compile, this gives NULL, and sets `refusal` to
 * the first error, unless the author foresaw it with an #error. */
cl_program build_for_plain_gpu(struct arena *arena, const ph_device_info *device,
                               const char *source, const char **refusal);

#endif
